# A project of its own, which test_released_app.py runs.
collect_ignore_glob = ["*"]
