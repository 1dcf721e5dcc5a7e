"""Small tables, and requests that rest on a prompt."""

from figures.core.language import read_sentence
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile, load_table

BIRDS = """\
species,island,wing_length_mm,bill_length_mm,body_mass_g,sex,year
Tern,Skye,251,31,101,f,2020
Tern,Mull,262,33,112,m,2021
Gull,Skye,402,52,903,f,2020
Gull,Mull,415,55,1010,m,2022
Skua,Skye,390,49,1300,f,2021
Skua,Mull,399,50,1410,m,2022
"""
NATIONS = "country,continent,year,lifeExp,pop,gdpPercap\nPeru,Americas,2007,70,2e7,7e3\n"
QUAKES = "lat,long,depth_km,mag,station\n-20,181,562,4.8,Suva\n-21,182,650,4.2,Apia\n"
MASS, WING = "body_mass_g", "wing_length_mm"
SCATTER = {"type": "scatter", "x": WING, "y": MASS, "group": "species"}


def table(text=BIRDS):
    return load_table(FigureRequest().data, TableFile("t.csv", text.encode()))


def asked(prompt, **more):
    return FigureRequest.parse({"prompt": prompt, "data": {"file": "t.csv"}} | more)


def read(prompt, text=BIRDS, **more):
    return read_sentence(asked(prompt, **more), table(text))
