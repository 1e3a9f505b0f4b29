from pytest_verity.cases.passages import spread_facts
from pytest_verity.models import Document


def facts(text):
    return spread_facts([Document("page.md", text)])


def test_a_long_table_keeps_its_headings_in_every_passage():
    opening = "# Shop\n\n## Prices\n\n| Item | Price |\n|---|---|\n"
    found = facts(opening + "".join(f"| Garden chair {n} | ${n} |\n" for n in range(200)))
    assert len(found) == 200
    assert len({fact.passage for fact in found[:3]}) == 3
    assert all(fact.passage.text.startswith(opening) for fact in found)
    assert {(fact.headings, fact.lead_in) for fact in found} == {
        ("Shop > Prices", "| Item | Price |")
    }


def test_front_matter_and_code_are_not_asked_about():
    (fact,) = facts(
        "---\ntitle: Shop opening hours\n---\nRun the setup script.\n\n```\nmake all tests\n```"
    )
    assert fact.text == "Run the setup script."
    assert fact.passage.text.endswith("make all tests\n```")


def test_a_fact_is_taken_out_without_a_trace():
    found = facts("Shoes cost $5. Boots cost $9.\n\n- Hats cost $2.\n- Caps cost $3.")
    assert (
        found[0].passage.without([found[1].piece, found[2].piece])
        == "Shoes cost $5.\n\n- Caps cost $3."
    )
