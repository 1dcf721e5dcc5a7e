"""Figures of made-up numbers, with captions in the manner of papers: true, and gone stale."""

from itertools import product

from tests.figures.core.captions.drawn import REQUESTS, chart, rows


def replicated(names, levels, means, spread):
    """Three rows about each mean, for each combination of the levels."""
    cells = zip(product(*levels), means, strict=True)
    return [
        dict(zip(names, [*cell, mean + step * spread], strict=True))
        for cell, mean in cells
        for step in (-1, 0, 1)
    ]


EXAMS = rows(Class=list("AABB"), Outcome=["Pass", "Fail"] * 2, Freq=[30, 10, 24, 16])
FISH = replicated(
    ["Feed", "Week", "Mass (g)"],
    [["Algae", "Pellet"], [0, 4, 8]],
    [10, 14, 19, 10, 17, 26],
    1,
)
MIXES = replicated(["Mix", "Strength (MPa)"], [["Plain", "Slag", "Fly ash"]], [38, 33, 45], 2)
ENZYME = rows(**{"Temperature (°C)": [10, 20, 30, 40, 50], "Rate (U/mg)": [2, 5, 9, 14, 4]})
MODELS = replicated(["Model", "Accuracy (%)"], [["CNN", "ViT", "MLP"]], [88.2, 91.5, 79], 0.6)
ERRORS = rows(Method=["Kriging", "Spline", "IDW"], **{"RMSE (mm)": [4.1, 5.6, 7.3]})
CROPS = replicated(
    ["Cultivar", "Water", "Yield (t/ha)"],
    [["Avalon", "Brio", "Cadenza"], ["Irrigated", "Rainfed"]],
    [8, 4, 7, 6, 9.5, 5],
    0.3,
)
PAIN = rows(
    patient=list("ABCDEF") * 2,
    visit=["Before"] * 6 + ["After"] * 6,
    **{"Pain score": [7, 8, 6, 7, 9, 5, 4, 5, 4, 3, 6, 2]},
)
RAIN = rows(
    City=["Leeds"] * 3 + ["Perth"] * 3,
    Month=["January", "April", "July"] * 2,
    **{"Rainfall (mm)": [80, 50, 60, 15, 35, 150]},
)
WAITS = rows(**{"Wait (min)": [4, 6, 7, 9, 10, 12, 15, 18, 25, 44]})
SALES = rows(Year=[2018, 2019, 2020, 2021, 2022], **{"Emissions (Mt)": [50, 52, 41, 46, 40]})
CYTOKINE = replicated(["Group", "IL-6 (pg/mL)"], [["Control", "LPS", "LPS+Dex"]], [20, 160, 60], 5)
DIETS = replicated(
    ["Sex", "Diet", "Mass (g)"], [["Female", "Male"], ["Chow", "HFD"]], [21, 24, 27, 39], 1
)
CLIMATE = rows(
    Month=[1, 2, 3, 4], **{"Rainfall (mm)": [90, 70, 40, 10], "Temperature (°C)": [4, 10, 18, 23]}
)
JOBS = rows(country=["France", "Germany", "Spain"], **{"Unemployment (%)": [7.3, 3.1, 12.2]})

FIGURES = REQUESTS | {
    "facets": chart(DIETS, type="bar", x="Diet", y="Mass (g)", facet="Sex", error="sem"),
    "layers": chart(
        CLIMATE,
        type="bar",
        x="Month",
        y="Rainfall (mm)",
        layers=[{"type": "line", "y": "Temperature (°C)", "axis": "right"}],
    ),
    "map": {"data": {"rows": JOBS}, "map": {"region": "country", "color": "Unemployment (%)"}},
    "exams": chart(EXAMS, type="bar", x="Class", y="Freq", group="Outcome", stacked=True),
    "fish": chart(FISH, type="line", x="Week", y="Mass (g)", group="Feed", error="sd"),
    "mixes": chart(MIXES, type="box", x="Mix", y="Strength (MPa)"),
    "enzyme": chart(ENZYME, type="line", x="Temperature (°C)", y="Rate (U/mg)"),
    "assay": chart(ENZYME, type="scatter", x="Temperature (°C)", y="Rate (U/mg)"),
    "models": chart(MODELS, type="bar", x="Model", y="Accuracy (%)", error="sd"),
    "errors": chart(ERRORS, type="bar", x="Method", y="RMSE (mm)"),
    "crops": chart(CROPS, type="bar", x="Cultivar", y="Yield (t/ha)", group="Water", error="sem"),
    "pain": chart(
        PAIN, type="paired", x="visit", y="Pain score", subject="patient", compare="paired_t"
    ),
    "rain": chart(RAIN, type="heatmap", x="Month", y="City", value="Rainfall (mm)"),
    "waits": chart(WAITS, type="histogram", x="Wait (min)"),
    "emissions": chart(SALES, type="line", x="Year", y="Emissions (Mt)"),
    "cytokine": chart(
        CYTOKINE, type="bar", x="Group", y="IL-6 (pg/mL)", error="sem", compare="welch"
    ),
}
# The figure, the caption, and what stands in its gap when it is true and when it is stale.
CAPTIONS = [
    ("exams", "In class A, {}% of students passed.", 75, 60),
    ("exams", "Results of the 2023 examination. {} of 40 students in class B failed.", 16, 12),
    ("exams", "Outcomes for {} students who sat the 90-min paper.", 80, 95),
    ("exams", "The pass rate was {}% in class A and 60% in class B.", 75, 82),
    ("exams", "Overall, {}% passed.", 67.5, 71),
    ("exams", "More students failed in class {}.", "B than in class A", "A than in class B"),
    ("fish", "At week 8, mass was higher in {}.", "Pellet than in Algae", "Algae than in Pellet"),
    (
        "fish",
        "Fish were reared at 26 °C in 200-L tanks. Pellet fish reached {} g by week 8.",
        26,
        31,
    ),
    ("fish", "Growth over {} weeks (mean ± SD, n = 3 tanks per feed).", 8, 12),
    ("fish", "By week 8, Pellet-fed fish were {}% heavier than Algae-fed fish.", 37, 20),
    ("fish", "Mass rose from 10 g to {} g on Algae (12 h light, 12 h dark).", 19, 23),
    ("fish", "Pellet fish gained {} g between week 0 and week 8.", 16, 11),
    ("fish", "Fish fed {} grew fastest.", "Pellet", "Algae"),
    ("fish", "The gap between feeds at week 4 was {} g.", 3, 5),
    ("mixes", "{} was the strongest mix.", "Fly ash", "Slag"),
    (
        "mixes",
        "Strength of 100 mm cubes after 28 days (EN 12390-3). {} was weakest.",
        "Slag",
        "Plain",
    ),
    ("mixes", "Replacing cement with Fly ash added {} MPa over Plain.", 7, 11),
    ("mixes", "Cubes were cured at 20 ± 2 °C and 95% relative humidity; Slag gave {} MPa.", 33, 41),
    ("mixes", "Medians ranged from 33 to {} MPa.", 45, 52),
    ("enzyme", "Rate peaked at {} °C.", 40, 30),
    ("enzyme", "Activity was maximal at {} °C.", 40, 30),
    ("enzyme", "Assays held 50 mM Tris (pH 7.5) and 2 mM ATP. The optimum was {} °C.", 40, 30),
    ("enzyme", "A maximum of {} U/mg was seen.", 14, 9),
    ("enzyme", "The rate at 40 °C was {} times that at 10 °C.", "seven", "four"),
    ("assay", "The enzyme was most active at {} °C (10 min assay).", 40, 20),
    ("models", "{}.", "ViT outperformed CNN", "CNN outperformed ViT"),
    ("models", "Top-1 accuracy on CIFAR-10 after 100 epochs. {} performed best.", "ViT", "CNN"),
    ("models", "ViT achieves {}% accuracy (batch size 128, learning rate 3e-4).", 91.5, 93.1),
    ("models", "ViT improves on CNN by {} percentage points.", 3.3, 5.1),
    ("models", "Mean ± SD over {} seeds; trained with PyTorch 2.1 on an A100 GPU.", 3, 5),
    ("models", "{} lagged behind CNN.", "MLP", "ViT"),
    ("errors", "Error in 10-fold cross-validation. {} was the best method.", "Kriging", "IDW"),
    ("errors", "Kriging cut the error by {}% relative to IDW.", 44, 60),
    ("errors", "RMSE: Kriging {}, Spline 5.6, IDW 7.3.", 4.1, 3.2),
    ("crops", "Under rainfed conditions, {} had the highest yield.", "Brio", "Cadenza"),
    ("crops", "Yield was greatest in irrigated {}.", "Cadenza", "Avalon"),
    ("crops", "Plots (6 × 2 m) got 120 kg N/ha. Rainfed Avalon yielded {} t/ha.", 4, 5.5),
    (
        "crops",
        "Yield of {} wheat cultivars in 2022. Bars are means ± SEM (n = 3).",
        "three",
        "five",
    ),
    ("crops", "Irrigated plots yielded {} than rainfed plots in every cultivar.", "more", "less"),
    ("crops", "Irrigated {} yielded twice as much as rainfed.", "Avalon", "Brio"),
    (
        "pain",
        "Pain (0–10 scale) in {} patients before and after 6 weeks of therapy.",
        "six",
        "nine",
    ),
    ("pain", "Scores fell by {} points on average (paired t test, P < 0.001).", 3, 4.5),
    ("pain", "Pain was {} after treatment than before.", "lower", "higher"),
    ("pain", "The mean score went from 7.0 to {}.", "4.0", "2.5"),
    ("rain", "Monthly rainfall, 1991–2020. Perth received {} mm in July.", 150, 120),
    ("rain", "In Leeds, {} was the wettest month.", "January", "July"),
    ("rain", "In April, rainfall was {} in Perth than in Leeds.", "lower", "higher"),
    ("waits", "Waiting times of 10 patients in March 2024; the longest wait was {} min.", 44, 60),
    ("waits", "The median wait was {} min (IQR 7.5–17).", 11, 14),
    ("waits", "Patients waited {} min on average.", 15, 22),
    ("emissions", "Emissions fell by {}% between 2018 and 2022.", 20, 35),
    ("emissions", "Emissions were highest in {} (data from ref. 12).", 2019, 2021),
    ("emissions", "Emissions stood at {} Mt in 2020.", 41, 47),
    ("emissions", "Emissions {} from 2019 to 2020.", "dropped", "climbed"),
    ("cytokine", "Cells were given 100 ng/mL LPS for 24 h, which raised IL-6 {}-fold.", 8, 12),
    ("cytokine", "IL-6 by ELISA. n = {} wells per group; *P < 0.05, **P < 0.01.", 3, 4),
    ("cytokine", "IL-6 was {}% lower with LPS+Dex than with LPS.", 62.5, 80),
    ("cytokine", "RAW 264.7 cells in DMEM with 10% FBS. Control cells released {} pg/mL.", 20, 35),
    ("bars", "Male C57BL/6J mice, 12 weeks old. KO mice carried an extra {} g.", 3.5, 6),
    ("bars", "Mass was about {} greater in KO.", "a third", "two thirds"),
    ("survival", "Mice got 5 mg/kg i.p. daily. Median survival rose from 6 to {} days.", 15, 22),
    ("survival", "By day 10, {}% of Treated mice were still alive.", 80, 60),
    ("survival", "Treatment extended median survival by {} days.", 9, 14),
    ("curve", "Cells were treated for 72 h. Half-maximal response was at {} µM.", 2.1, 8),
    ("fit", "Each extra mm of wing added {} g (n = 8; R 4.3.1).", 2, 3.5),
    ("forest", "Three trials gave a pooled OR of 0.78, a {}% reduction in odds.", 22, 35),
    ("volcano", "DESeq2 v1.38 found {} genes up and 1 down at FDR < 0.05.", 2, 14),
    ("flow", "Of 90 people screened, {} were analysed.", 76, 71),
    ("facets", "After 16 weeks on a 60% fat diet, HFD males weighed {} g.", 39, 24),
    ("facets", "In females, HFD increased mass by {} g (n = 3 per group).", 3, 12),
    ("facets", "The heaviest animals were HFD {}.", "males", "females"),
    ("layers", "Rainfall fell to 10 mm. Temperature reached {} °C.", 23, 27),
    ("layers", "Temperature was highest in month {}.", 4, 1),
    ("map", "Unemployment in 2023. {} had the highest rate.", "Spain", "France"),
    ("map", "Germany stood at {}%.", 3.1, 5.2),
    ("fish", "Algae fish went from 10 g at week 0 to {} g at week 8.", 19, 26),
    ("fish", "{} goes from 10 g at week 0 to 26 g at week 8 in our tanks.", "Pellet", "Algae"),
    ("fish", "Growth {} at week 4.", "was measured", "stopped"),
    ("models", "Accuracy was normalised to MLP and was {}% for CNN.", 88.2, 55),
    ("bars", "小鼠体重（n = {}），8 周龄。", 11, 14),
]
