"""The lines of a PDF page with their places. A wide gap, as between columns or cells, ends a line."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from statistics import mode
from typing import Any, NamedTuple

import pypdfium2.raw as raw

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_PRESENTATION_FORMS = re.compile(r"[\ufb00-\ufdff\ufe70-\ufefc]+")
_ALEF_THEN_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_LOOSE_ARABIC_MARK = re.compile(" ([\u064b-\u0652]+)")
_LATIN_THEN_ARABIC = re.compile("(?<=[A-Za-z])(?=[\u0620-\u064a])")
_BULLET = re.compile(r"[•◦▪●○■‣·*\-–\uf0a7\uf0b7]|\(?\d{1,2}(?:\.\d+)*[.)]?")
_WIDEST_SPACE = 1.2  # times the height of the type
_BOLD = re.compile(rb"(?i)bold|black|heavy|medi\b|cmbx")


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float  # the baseline; it grows upwards
    size: float
    is_bold: bool
    height: float  # how far up the page it is, from 0 to 1


def page_lines(page: Any) -> list[Line]:
    textpage = page.get_textpage()
    try:
        return list(_Page(textpage, page.get_height() or 1).lines())
    finally:
        textpage.close()


class _Page:
    def __init__(self, textpage: Any, height: float) -> None:
        self._handle, self._height = textpage.raw, height
        self._rectangle = raw.FS_RECTF()
        self._text: str = textpage.get_text_range()
        if len(self._text) != (count := textpage.count_chars()):  # offsets must be those of its characters
            codes = (raw.FPDFText_GetUnicode(self._handle, at) for at in range(count))
            self._text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
        samples = range(0, len(self._text), len(self._text) // 15 + 1)
        self._turn = mode([self._type_at(at)[1] for at in samples if not self._text[at].isspace()] or [0])
        self._is_right_to_left = bool(RIGHT_TO_LEFT.search(self._text))
        if self._is_right_to_left:
            self._text = _ALEF_THEN_LAM.sub(self._ligature_in_order, self._text)

    def lines(self) -> Iterator[Line]:
        start = end = 0
        left = right = bottom = top = 0.0
        for word in _WORD.finditer(self._text):
            first, last = self._box(word.start()), self._box(word.end() - 1)
            word_left, word_right = min(first[0], last[0]), max(first[1], last[1])
            tall = max(top - bottom, first[3] - first[2])
            is_level = min(top, first[3]) - max(bottom, first[2]) > 0.25 * tall
            gap = max(word_left - right, left - word_right)
            is_near = gap < _WIDEST_SPACE * tall or (
                end - start < 6 and self._is_a_bullet(start, end, gap / (tall or 1))
            )
            if end and is_level and (is_near or self._runs_back(end, word.start())):
                left, right = min(left, word_left), max(right, word_right)
            else:
                if end:
                    yield from self._line(start, end, left, right)
                start, left, right, bottom, top = word.start(), word_left, word_right, first[2], first[3]
            end = word.end()
        if end:
            yield from self._line(start, end, left, right)

    def _is_a_bullet(self, start: int, end: int, gap: float) -> bool:
        return gap < 3 and bool(_BULLET.fullmatch(self._text, start, end))

    def _runs_back(self, end: int, start: int) -> bool:
        """Latin words inside right-to-left text jump about, so there only PDFium's line ends count."""
        return self._is_right_to_left and "\n" not in self._text[end:start]

    def _box(self, at: int) -> tuple[float, float, float, float]:
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._handle, at, box)
        if not self._turn:
            return box.left, box.right, box.bottom, box.top
        one, other = self._upright(box.left, box.bottom), self._upright(box.right, box.top)
        return min(one[0], other[0]), max(one[0], other[0]), min(one[1], other[1]), max(one[1], other[1])

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        for _ in range(self._turn):
            x, y = y, -x
        return x, y

    def _type_at(self, at: int) -> tuple[float, int]:
        """The size of a character, and by how many quarters it is turned."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, at, matrix)
        size = raw.FPDFText_GetFontSize(self._handle, at) * math.hypot(matrix.c, matrix.d)
        return size, round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4

    def _ligature_in_order(self, pair: re.Match[str]) -> str:
        """PDFium reverses the two letters of the lam-alef ligature, which share one box."""
        return pair[0][::-1] if self._box(pair.start()) == self._box(pair.start() + 1) else pair[0]

    def _line(self, start: int, end: int, left: float, right: float) -> Iterator[Line]:
        middle = next(at for at in range((start + end) // 2, start - 1, -1) if not self._text[at].isspace())
        size, turn = self._type_at(middle)
        if turn != self._turn:  # a stamp up the margin, or the label of an axis
            return
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._handle, middle, x, y)
        baseline = self._upright(x.value, y.value)[1]
        text = re.sub(r"\r\n(?=\W)|\r\n(?=\d+\b)", "", self._text[start:end]).replace("\r\n", " ")
        text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
        if self._is_right_to_left:
            text = _LATIN_THEN_ARABIC.sub(" ", _LOOSE_ARABIC_MARK.sub(r"\1", text))
        is_bold = self._is_bold(start) and self._is_bold(end - 1)
        height = 0.5 if self._turn else baseline / self._height
        yield Line(text, left, right, baseline, round(size * 2) / 2 or 1, is_bold, height)

    def _is_bold(self, at: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, at, name, len(name), None)
        return bool(_BOLD.search(name.value))
