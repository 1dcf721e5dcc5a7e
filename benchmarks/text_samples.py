"""Seeded small tables as labs save them, in several encodings and with several separators."""

import csv
import io
import random
from collections.abc import Iterator

_SIGNS = [
    *("Temp (°C)", "Dose (µg)", "10 µM", "Area (mm²)", "Cost (£)", "Mean ± SD", "Length (µm)"),
    *("PM10 (µg/m³)", "Angle (°)", "Price (€)", "Spacing (Å)", "Cells ×1000", "18–24", "µl"),
]
# An encoding, the names of columns, and the values of the first.
_LANGUAGES = {
    "English": ("cp1252", "Site Mass Height Count", "North South Control Treated Oak Ash"),
    "German": ("cp1252", "Ort Größe Länge Höhe", "Köln Zürich München Bern Gießen Würzburg"),
    "French": ("cp1252", "Espèce Durée Poids Âge", "Hêtre Chêne Érable Pin Mélèze Frêne"),
    "Spanish": ("cp1252", "Región Año Tamaño Peso", "León Cádiz Málaga Madrid Logroño Jaén"),
    "Swedish": ("cp1252", "Ort Längd Höjd Ålder", "Malmö Umeå Växjö Lund Örebro Gävle"),
    "Mac": ("mac_roman", "Ort Größe Länge Höhe", "Köln Zürich München Bern Gießen Würzburg"),
    "Czech": ("cp1250", "Město Výška Počet Věk", "Plzeň Třebíč Brno Děčín Přerov Zlín"),
    "Polish": ("cp1250", "Miasto Długość Ilość Masa", "Łódź Kraków Gdańsk Elbląg Toruń Płock"),
    "Turkish": ("cp1254", "Şehir Ağırlık Yaş Sayı", "İzmir Muğla Aydın Eskişehir Van Niğde"),
    "Lithuanian": ("cp1257", "Miestas Aukštis Amžius Masė", "Klaipėda Šiauliai Panevėžys Plungė"),
    "Russian": ("cp1251", "Город Масса Рост Возраст", "Москва Казань Омск Пермь Тверь Сочи"),
    "Greek": ("cp1253", "Πόλη Βάρος Ύψος Ηλικία", "Αθήνα Πάτρα Λάρισα Βόλος Χανιά Ρόδος"),
    "Japanese": ("cp932", "都市 体重 身長 年齢", "東京 大阪 京都 札幌 マウス ラット"),
    "Chinese": ("gbk", "城市 体重 身高 年龄", "北京 天津 上海 对照组 实验组 广州"),
    "Taiwanese": ("big5", "城市 體重 身高 年齡", "台北 高雄 台中 對照組 實驗組 新竹"),
    "Korean": ("cp949", "도시 체중 신장 나이", "서울 부산 대구 대조군 실험군 인천"),
    "UTF-8": ("utf-8", "Město Größe Mass 体重", "Plzeň Köln North South 東京 Oak"),
    "UTF-16": ("utf-16", "Site Größe Mass Count", "Köln North South Oak"),
}


def encoded_tables(seed: int) -> Iterator[tuple[str, str, bytes]]:
    """Each table's language, text and bytes. English with signs such as °C is the commonest."""
    rng = random.Random(seed)
    for language, (encoding, names, values) in _LANGUAGES.items():
        signs = [
            sign for sign in _SIGNS if sign.encode(encoding, "ignore").decode(encoding) == sign
        ]
        for _ in range(200 if language == "English" else 20):
            first, *others = names.split()
            header = [first, *rng.sample(others, rng.randint(0, 3))]
            header += rng.sample(signs, rng.randint(language == "English", 2))
            rows = [
                [rng.choice(values.split()), *(f"{rng.uniform(0, 99):.1f}" for _ in header[1:])]
                for _ in range(rng.choice([3, 12, 60]))
            ]
            separator = rng.choice(",;\t")
            text = "".join(separator.join(row) + "\r\n" for row in [header, *rows])
            yield language, text, text.encode(encoding)


_NAMES = ["site", "Mass (g)", "body_mass", "Depth, m", "Cell type", "when", "n", "Dose; total"]
_WORDS = [["a", "b"], ["St Gallen", "Bern"], ["Drug A", "Drug B"], ["Smith, J", "O'Neil", "x; y"]]


def separated_tables(seed: int) -> Iterator[tuple[str, int, str]]:
    """Each table's separator, number of columns and text. Some have a title and a footer."""
    rng = random.Random(seed)
    for _ in range(1000):
        separator = rng.choice([",", ",", ",", ";", ";", "\t", "\t", "|", " ", "  "])
        names = rng.sample(_NAMES, rng.choice([1, 2, 2, 3, 3, 4, 6]))
        decimal = rng.choice(".,") if separator != "," else "."
        count = rng.choice([2, 5, 30])
        columns = [_column(rng, count, decimal, is_number=name == names[-1]) for name in names]
        rows = [names, *zip(*columns, strict=True)]
        text = io.StringIO()
        if separator == "  ":
            text.writelines("".join(f"{cell:<19}" for cell in row).rstrip() + "\n" for row in rows)
        else:
            csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
        above = rng.choice(["", "", "", "Results of the survey\n\n", "Masses, by site\n"])
        below = rng.choice(["", "", "", "\nSource: field notes, 2024\n"])
        yield separator, len(names), above + text.getvalue() + below


def _column(rng: random.Random, count: int, decimal: str, *, is_number: bool) -> list[str]:
    kind = rng.choice(["decimal", "whole"] + ["text", "text", "time"] * (not is_number))
    if kind == "text":
        return rng.choices(rng.choice(_WORDS), k=count)
    if kind == "time":
        return [f"2024-01-{rng.randint(10, 28)} 10:{rng.randint(10, 59)}" for _ in range(count)]
    digits = 2 if kind == "decimal" else 0
    return [f"{rng.uniform(0, 99):.{digits}f}".replace(".", decimal) for _ in range(count)]
