"""The parts of `core.data.reading`.

Text and workbooks become blocks of text cells (`delimited`, `workbook`), lose their titles and totals (`layout`,
`margins`) and are typed by one step (`typist`). Formats that declare their own types go through `declared`.
"""
