"""Spectrometers' exports, such as JASCO's, which name their columns in a list of settings."""

import re

_DATA_START = re.compile(r"^XYDATA[,;\t ]*$", re.MULTILINE)
_DATA_END = re.compile(r"^(?![ \t]*[-+.\d])", re.MULTILINE)
_AXIS = re.compile(r"^(?:X|Y\d?)UNITS([,;\t]) *(.*?)[,;\t ]*$", re.MULTILINE)
_LONGEST_SETTINGS = 10_000
_NAMES = {
    "NANOMETERS": "Wavelength (nm)",
    "1/CM": "Wavenumber (1/cm)",
    "ABSORBANCE": "Absorbance",
    "INTENSITY": "Intensity",
    "%T": "Transmittance (%)",
    "%R": "Reflectance (%)",
}


def spectrum_as_table(text: str) -> str | None:
    """The readings under a header, each on the line that it had. None if it is no such export."""
    start = _DATA_START.search(text, 0, _LONGEST_SETTINGS)
    if not start or len(axes := _AXIS.findall(text, 0, start.start())) < 2:
        return None
    header: str = axes[0][0].join(_NAMES.get(name.upper(), name) for _, name in axes)
    end = _DATA_END.search(text, start.end() + 1)
    settings = "\n" * text.count("\n", 0, start.start())
    return settings + header + text[start.end() : end.start() if end else None]
