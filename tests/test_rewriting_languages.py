"""Rewriting in the languages other than English changes only what it can change grammatically."""

import pytest
from chaining import chained

from cistell.rewriting import rewrite

CHANGED = [
    (
        "es",
        "[1 Ana Ruiz] vino. [1 ]Dijo que [1 ]no lo sabía.",
        "Ana Ruiz vino. Ana Ruiz dijo que Ana Ruiz no lo sabía.",
    ),
    (
        "es",
        "Vino [1 un médico de Lugo]. Hablé con [1 él].",
        "Vino un médico de Lugo. Hablé con el médico de Lugo.",
    ),
    ("es", "[1 Ana y Luis] viven aquí. [1 Ellos] cantan.", "Ana y Luis viven aquí. Ana y Luis cantan."),
    ("ca", "[1 La Marta] és aquí. [1 ]Va venir ahir.", "La Marta és aquí. La Marta va venir ahir."),
    ("ca", "Conec [1 Pere]. Parlem d'[1 ell].", "Conec Pere. Parlem de Pere."),
    ("fr", "[1 Marie] dort. Je crois qu'[1 elle] rêve.", "Marie dort. Je crois que Marie rêve."),
    ("fr", "[1 Anne] dort. Je crois qu'[1 elle] rêve.", "Anne dort. Je crois qu'Anne rêve."),
    (
        "fr",
        "[1 Un garçon] entre. S'[1 il] sort, va avec [1 lui].",
        "Un garçon entre. Si le garçon sort, va avec le garçon.",
    ),
    ("de", "[1 Anna] kam. [1 Sie] las [1 ihr] Buch.", "Anna kam. Anna las Annas Buch."),
    ("de", "[1 Der Arzt] kam. Dann ging [1 er].", "Der Arzt kam. Dann ging der Arzt."),
    (
        "nl",
        "[1 Jan de Wit] kwam. [1 Hij] lachte. Ik zag [1 hem].",
        "Jan de Wit kwam. Jan de Wit lachte. Ik zag Jan de Wit.",
    ),
]
KEPT = [
    ("es", "[1 Ana] vino. [1 La] vi con [1 su] perro."),
    ("es", "[1 Ana] vino. ¿Qué [1 ]dijo?"),
    ("es", "[1 La policía] llegó. [1 ]Dijeron poco."),
    ("es", "Vino [1 el médico]. Hablé de [1 él]."),
    ("es", "Soy [1 Ana]. [1 ]Vivo aquí."),
    ("es", "[1 Ana] vino. Lo hizo [1 ella] misma."),
    ("fr", "[1 Paul] dort. Dort-[1 il] bien ? Je [1 le] vois, pour [1 lui] parler de [1 son] chat."),
    ("fr", "[1 Marie], [1 elle] chante."),
    ("de", "[1 Der Arzt] kam. Ich ging mit [1 ihm] zu [1 seinem] Haus."),
    ("de", "[1 Anna] kam mit [1 ihrem] neuen Buch. Kommen [1 Sie]?"),
    ("de", "Ich sah [1 den Arzt]. [1 Er] lachte."),
    ("nl", "[1 Els] kwam met [1 haar] hond."),
]


@pytest.mark.parametrize(("code", "marked", "expected"), CHANGED)
def test_what_is_changed(code, marked, expected):
    assert rewrite(chained(marked), language=code) == expected


@pytest.mark.parametrize(("code", "marked"), KEPT)
def test_what_stays(code, marked):
    document = chained(marked)
    assert rewrite(document, language=code) == document.text
