"""Templates, shows, macro files and "Strict Open XML" as the ordinary files that the libraries insist on."""

import io
import re
import zipfile

_CONTENT_TYPES = "[Content_Types].xml"
_ORDINARY = b"application/vnd.openxmlformats-officedocument.%s.main+xml"
_MAIN_TYPES = {
    rb"ms-word\.\w+\.macroEnabled\w*|[\w.-]+wordprocessingml\.template": b"wordprocessingml.document",
    rb"ms-powerpoint\.\w+\.macroEnabled|[\w.-]+presentationml\.(?:template|slideshow)": (
        b"presentationml.presentation"
    ),
}
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def ordinary(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        types = declared = archive.read(_CONTENT_TYPES)
        for variant, kind in _MAIN_TYPES.items():
            types = re.sub(rb"application/vnd\.(?:%s)\.main\+xml" % variant, _ORDINARY % kind, types)
        if types == declared and not _STRICT.search(archive.read("_rels/.rels")):
            return data
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                part = types if name == _CONTENT_TYPES else archive.read(name)
                if name.endswith((".xml", ".rels")):
                    part = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
                copy.writestr(name, part)
    return saved.getvalue()
