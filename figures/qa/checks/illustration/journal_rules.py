from dataclasses import replace

from figures.illustrations.journal_bar import barred_images
from figures.illustrations.subject import IllustrationSubject
from figures.journals import PRINT_DPI
from figures.qa.check import Finding, combined, gettext_noop
from figures.qa.checks import journal_rules
from figures.scene.model import Raster


def find(subject: IllustrationSubject) -> Finding:
    common = journal_rules.find(subject, PRINT_DPI)
    pictures = [raster.box for raster in subject.scene.find(Raster)]
    barred = barred_images(subject.page.journal, pictures)
    return combined([*barred, common], common)


CHECK = replace(
    journal_rules.CHECK,
    addition=gettext_noop("A generated picture fails under a journal that bars them."),
    find=find,
)
