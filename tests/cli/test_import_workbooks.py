import io
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from pytest_verity.cases.number_formats import as_shown
from pytest_verity.cli import main
from tests.cli.test_import import folder, imported, run  # noqa: F401 (a fixture)
from tests.plugin.conftest import project, said  # noqa: F401 (a fixture)
from tests.plugin.test_agents import QUESTION, RIGHT, RUDE, Agent

HEADER = ["Question", "Expected answer"]


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def pairs(content, *options):
    cases = imported(content, "--force", *options, name="gold.xlsx")
    return [(case.question, case.expected.reference) for case in cases]


def test_from_a_workbook_to_a_gate_in_two_commands(project, api, monkeypatch):  # noqa: F811
    agent = Agent(project, api)
    rows = [["Support bot tests"], [], [*HEADER, "Last answer"], [QUESTION, "a person", "No."]]
    Path("questions.xlsx").write_bytes(workbook(Cover=[["Read me"]], Refunds=rows))
    with monkeypatch.context() as patch:
        patch.setenv("PYTEST_ADDOPTS", "-p pytest_verity.plugin.entry")
        assert main(["import", "questions.xlsx"]) == 0
    agent.does.append([RIGHT])
    assert project.pytest("--verity-record", "--verity-update-baseline", "cases/").ret == 0
    api.requests.clear()
    assert (project.gate("cases/").ret, api.requests) == (0, [])
    assert project.outcomes == {"please-refund-order-a1004": "passed"}
    worse = agent.record([RUDE])
    assert worse.ret == 1
    assert 'reference: "a person"' in said(worse)


def test_a_sheet_as_people_lay_it_out():
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.merge_range("B1:E1", "Test questions")
        sheet.write_row("B2", ["Owner", "Ann"])
        sheet.write_row("B4", ["#", "Topic", "Question", "Ideal\nresponse "])
        sheet.merge_range("B5:E5", "Prices")
        sheet.merge_range("C6:C8", "Fees")
        sheet.write_column("D6", ["Discount?", "Yearly?", "Ends?"])
        sheet.write("E6", 0.15, book.add_format({"num_format": "0%"}))
        sheet.write_formula("E7", "=110*12", book.add_format({"num_format": "£#,##0.00"}), 1320)
        sheet.write("E8", date(2026, 3, 4), book.add_format({"num_format": "d mmmm yyyy"}))
        sheet.merge_range("D10:E10", "Hours")
        sheet.write_rich_string("D11", "When is it ", bold, "open", "?")
        sheet.write("D12", "And on Sunday?")
        sheet.merge_range("E11:E12", "From 7.\r\nUntil 9.")
        sheet.write_row("B13", [13])
        sheet.write_blank("XFD1048576", None, bold)
        sheet.write_formula("G6", "=1/0", None, "#DIV/0!")
    cases = imported(saved.getvalue(), name="gold.xlsx")
    assert [(case.category, case.question, case.expected.reference) for case in cases] == [
        ("Fees", "Discount?", "15%"),
        ("Fees", "Yearly?", "£1,320.00"),
        ("Fees", "Ends?", "4 March 2026"),
        (None, "When is it open?", "From 7.\nUntil 9."),
        (None, "And on Sunday?", "From 7.\nUntil 9."),
    ]


def test_a_formula_that_gives_an_empty_text_is_an_empty_cell():
    source = zipfile.ZipFile(io.BytesIO(workbook(S=[HEADER, ["When?", '=""']])))
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as as_excel_saves_it:
        for name in source.namelist():
            as_excel_saves_it.writestr(name, source.read(name).replace(b'"B2"', b'"B2" t="str"'))
    assert pairs(saved.getvalue()) == [("When?", None)]


def test_each_visible_sheet_with_questions_is_read(capsys):
    content = workbook(
        Cover=[["Question", "What the customer asks"], ["Expected answer", "What is right"]],
        Pool=[["ID", *HEADER], [1, "When?", "At 7."]],
        Old=[HEADER, ["When?", "At 6."]],
        Gym=[["ID", "Frage", "Antwort"], [1, "Wer?", "Al."]],
        Empty=[],
        Counts=[["Topic", "Questions"], ["Pool", 1]],
        hidden=["Old"],
    )
    assert [case.id for case in imported(content, name="gold.xlsx")] == ["pool-1", "gym-1"]
    assert "Sheets not read: 'Cover', 'Old', 'Counts'" in capsys.readouterr().out
    assert pairs(content, "--sheet", "Old") == [("When?", "At 6.")]


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        (
            "a.xlsx",
            workbook(S=[HEADER, ["Q?", "=1+1"]]),
            [],
            ":2: in the sheet 'S', the formula in B2",
        ),
        ("a.xlsx", workbook(S=[HEADER, ["Q?", "#REF!"]]), [], "B2 shows the error #REF!"),
        ("a.xlsx", workbook(S=[HEADER, [None, "At 7."]]), [], "needs 'question'"),
        ("a.xlsx", workbook(S=[HEADER]), [], "has no rows"),
        ("a.xlsx", workbook(S=[["x", "y"], [1, 2]]), [], "the columns are 'x', 'y'"),
        ("a.xlsx", workbook(Pool=[HEADER]), ["--sheet", "Pol"], "did you mean 'Pool'"),
        ("a.xlsx", workbook(S=[HEADER])[:900], [], "is a damaged workbook"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", [], "has a password"),
        ("a.xlsx", "question\nWhen?", [], "if it is CSV, name it .csv"),
        ("a.csv", workbook(S=[HEADER]), [], "name a workbook of questions .xlsx"),
        ("a.ods", "", [], "save it as .xlsx"),
    ],
    ids=range(11),
)
def test_what_cant_be_read_says_why_and_writes_nothing(capsys, name, content, options, cause):
    assert run(content, *options, name=name) == 2
    assert cause in capsys.readouterr().err
    assert not Path("cases").exists()


NOON = datetime(2026, 3, 4, 13, 5, 9)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (30, "General", "30"),
        (0.1 + 0.2, "General", "0.3"),
        (-1234567890123, "General", "-1234567890123"),
        (0.0000001, "@", "0.0000001"),
        (True, "General", "TRUE"),
        (0.125, "0.0%", "12.5%"),
        (2.675, "0.00", "2.68"),
        (0.5, "0.0#", "0.5"),
        (0.5, ".00", ".50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-5, '"$"#,##0_);[Red]\\("$"#,##0\\)', "($5)"),
        (9.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$9.50"),
        (30, '0" days; or so"', "30 days; or so"),
        (30, 'General" kg"', "30 kg"),
        (1234, "00000", "01234"),
        (5551234, "000\\-0000", "555-1234"),
        (2500000, '0.0,,"M"', "2.5M"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1.5"),
        (NOON, "mm-dd-yy", "2026-03-04"),
        (NOON, "dd/mm/yyyy\\ hh:mm", "04/03/2026 13:05"),
        (NOON, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Wednesday, March 04, 2026"),
        (NOON, 'yyyy"年"m"月"d"日";@', "2026年3月4日"),
        (NOON, "mmm-yy", "Mar-26"),
        (time(21, 0), "h:mm AM/PM", "9:00 PM"),
        (time(0, 5, 9), "mm:ss", "05:09"),
        (timedelta(hours=36, minutes=5), "[h]:mm", "36:05"),
    ],
)
def test_a_value_is_read_as_the_sheet_shows_it(value, code, shown):
    assert as_shown(value, code) == shown
