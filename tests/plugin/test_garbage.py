import gc


def test_a_program_that_calls_pytest_gets_its_collector_back(project):
    project.cases("shoes")
    before = gc.get_threshold()
    assert project.gate().ret == 0
    assert (gc.get_threshold(), gc.get_freeze_count()) == (before, 0)


def test_ordinary_tests_beside_cases_have_the_usual_collector(project):
    project.cases("shoes")
    test = f"def test_usual():\n    assert gc.get_threshold() == {gc.get_threshold()}\n"
    project.write("test_own.py", f"import gc\n\n{test}")
    project.gate().assert_outcomes(passed=2)
