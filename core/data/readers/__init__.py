"""The parts of `core.data.reading`.

Text and workbooks become blocks of text cells (`delimited`, `workbook`), lose their titles and totals (`layout`,
`margins`, `footers`) and are typed by one step (`typist`). Formats with types of their own go through `declared`.
"""
