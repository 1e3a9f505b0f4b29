# The sample case is no case of this project's, even under `pytest --verity`.
collect_ignore_glob = ["v[0-9]*"]
