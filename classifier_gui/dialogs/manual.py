"""The manual's window: the list of pages, or of what a search found, beside the page on show."""

from PySide6.QtCore import QByteArray, QSize, Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QShortcut, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QTextBrowser, QTextEdit, QWidget

from classifier_gui import manual, preferences, theme
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import label, named, styled
from classifier_gui.widgets.buttons import icon_button
from classifier_gui.widgets.layouts import column, holder, row

_ADDRESS = Qt.ItemDataRole.UserRole
_MARGIN = 3 * GAP
_IMAGE_WIDTH = 720
_MOST_MARKS = 300
_STYLE = """
h1, h2, h3 {{ font-weight: 600; margin-bottom: 8px; }}
h2, h3 {{ margin-top: 24px; }}
p, li {{ line-height: {2}px; -qt-line-height-type: minimum; }}
p {{ margin: 10px 0; }}
strong {{ font-weight: 600; }}
a {{ color: {0.accent}; text-decoration: none; }}
code {{ background-color: {0.panel}; }}
pre {{ background-color: {0.panel}; white-space: pre-wrap; margin: 10px 0; }}
code, pre {{ font-size: {1}px; }}
table {{ border-collapse: collapse; margin: 8px 0; }}
th, td {{ padding: 6px 8px; border-bottom: 1px solid {0.faint}; }}
th {{ color: {0.muted}; font-weight: 600; text-align: left; }}
"""


class _Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet("QTextBrowser { border: none; border-radius: 0; padding: 0; }")
        self.document().setDocumentMargin(_MARGIN)
        self._restyle()
        theme.themes.changed.connect(self._restyle)

    def doSetSource(self, name: QUrl | str, _kind: object = None) -> None:
        """Qt would read a name that ends in .md as Markdown, and `loadResource` gives it HTML."""
        super().doSetSource(name, QTextDocument.ResourceType.HtmlResource)
        bar = self.verticalScrollBar()
        if bar.value() < bar.maximum():
            bar.setValue(bar.value() - _MARGIN)  # Qt puts the heading hard against the top.

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        path = QUrl(name).path()
        if kind != QTextDocument.ResourceType.ImageResource:
            page = manual.all_pages().get(path.removesuffix(".md"))
            return page.html if page else "<p>The manual has no such page.</p>"
        image, density = QImage(str(manual.FOLDER / path)), self.devicePixelRatio()
        if image.isNull():
            return QByteArray()
        width = round(min(image.width(), _IMAGE_WIDTH) * density)
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(density)
        return image

    def mark(self, words: list[str]) -> None:
        marks: list[QTextEdit.ExtraSelection] = []
        for word in words:
            cursor = QTextCursor(self.document())
            while len(marks) < _MOST_MARKS and not (cursor := self.document().find(word, cursor)).isNull():
                mark = QTextEdit.ExtraSelection()
                mark.cursor = cursor
                mark.format.setBackground(theme.current().color("warning", 0.3))
                marks.append(mark)
        self.setExtraSelections(marks)

    def _restyle(self) -> None:
        self.document().setDefaultStyleSheet(_STYLE.format(theme.current(), *map(theme.current().px, (12, 20))))
        if not self.source().isEmpty():
            position = self.verticalScrollBar().value()
            self.reload()
            self.verticalScrollBar().setValue(position)


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Manual – {preferences.APP_NAME}")
        self.reader = named(_Reader(), "Page")
        self.contents = named(styled(QListWidget(), "plain"), "Contents")
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._query = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search")
        self._listed = label(role="section")
        back = icon_button("arrow-left", "Back", self.reader.backward)
        back.setEnabled(False)
        side = holder(column(row(back, self._query), self._listed, self.contents, spacing=12, margin=12), "panel")
        side.setFixedWidth(theme.current().px(260))
        self.setLayout(row(side, self.reader, spacing=0))
        self.resize(QSize(1100, 800).boundedTo(self.screen().availableSize() * 0.9))
        self.reader.backwardAvailable.connect(back.setEnabled)
        self.reader.sourceChanged.connect(self._follow)
        self.contents.currentItemChanged.connect(self._open_item)
        self.contents.itemClicked.connect(self._open_item)
        self._query.textChanged.connect(self._list)
        self._query.returnPressed.connect(self._next_match)
        QShortcut(QKeySequence.StandardKey.Find, self, self._query.setFocus)
        self._list()

    def open_at(self, section: manual.Section) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self._query.clear()
        self.reader.setSource(QUrl(section.address))
        self.reader.setFocus()

    def _list(self) -> None:
        pages, query = manual.all_pages(), self._query.text().strip()
        sections = manual.search(query) if query else [page.sections[0] for page in pages.values()]
        self.contents.clear()
        for section in sections:
            page = pages[section.page].title
            item = QListWidgetItem(page if section.title == page else f"{section.title} · {page}", self.contents)
            item.setData(_ADDRESS, section.address)
        self._listed.setText("PAGES" if not query else f"{len(sections)} FOUND" if sections else "NOTHING FOUND")
        self._follow(self.reader.source())

    def _next_match(self) -> None:
        if self.contents.count():
            self.contents.setCurrentRow((self.contents.currentRow() + 1) % self.contents.count())

    def _open_item(self, item: QListWidgetItem | None) -> None:
        if item and item is self.contents.currentItem():
            self.reader.setSource(QUrl(item.data(_ADDRESS)))

    def _follow(self, address: QUrl) -> None:
        words, page = self._query.text().split(), address.path().removesuffix(".md")
        self.reader.mark(words)
        if not words and page in manual.all_pages():
            self.contents.blockSignals(True)
            self.contents.setCurrentRow(list(manual.all_pages()).index(page))
            self.contents.blockSignals(False)
