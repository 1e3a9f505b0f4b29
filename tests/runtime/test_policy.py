import copy
import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity import Policy, User, Verity
from pytest_verity.errors import SettingsError

SITE = {
    "verify_response": {
        "enabled": True,
        "auto_reprompt_threshold": "C",
        "user_types": ["internal-user"],
        "user_roles": ["support"],
        "apply_rules_as": "or",
    },
    "traces": {"enabled": True, "user_types": ["internal-user"]},
    "apps": {
        "billing": {
            "verify_response": {
                "enabled": True,
                "auto_reprompt_threshold": "F",
                "user_types": ["internal-user"],
                "user_roles": [],
                "apply_rules_as": "and",
            }
        }
    },
}
STAFF = User(type="internal-user", roles=["support"])


def verifying(**rule):
    return Policy.model_validate({"verify_response": {"enabled": True, **rule}})


def test_an_override_has_its_own_threshold_and_keeps_the_sites_other_section():
    policy = Policy.model_validate(SITE)
    billing = policy.resolve(STAFF, app="billing")
    assert (billing.verify, billing.traces, billing.reprompt_threshold) == (True, True, "F")
    assert policy.resolve(STAFF).reprompt_threshold == "C"
    assert policy.resolve(STAFF, app="another").reprompt_threshold == "C"


def test_each_resolution_gives_its_reason():
    policy = Policy.model_validate(SITE)
    contractor = User(roles=["support"])
    assert policy.resolve(contractor).verify
    refused = policy.resolve(contractor, app="billing")
    assert (refused.verify, refused.reprompt_threshold) == (False, None)
    assert "app 'billing'" in refused.verify_reason
    assert "'external-user' is not in user_types" in refused.verify_reason
    assert "site's traces rule" in refused.traces_reason
    assert "is not enabled" in Policy().resolve(STAFF).verify_reason


@pytest.mark.parametrize("combine", ["and", "or"])
def test_enabled_with_no_lists_admits_nobody(combine):
    access = verifying(apply_rules_as=combine).resolve(STAFF)
    assert not access.verify
    assert "admits nobody" in access.verify_reason


@pytest.mark.parametrize(
    ("rule", "admitted"),
    [
        ({"user_types": ["t"], "user_roles": ["r"]}, {"both"}),
        ({"user_types": ["t"], "user_roles": ["r"], "apply_rules_as": "OR"}, {"both", "t", "r"}),
        ({"user_types": ["t"], "user_roles": []}, {"both", "t"}),
        ({"user_types": ["t"], "apply_rules_as": "or"}, {"both", "t"}),
        ({"user_roles": ["r"]}, {"both", "r"}),
        ({"user_roles": ["r"], "user_types": None, "apply_rules_as": "or"}, {"both", "r"}),
        ({"user_types": ["t"], "enabled": False}, set()),
    ],
)
def test_the_two_lists_combine(rule, admitted):
    users = {
        "both": User(type="t", roles=["x", "r"]),
        "t": User(type="t"),
        "r": User(roles=["r"]),
        "neither": User(roles=["t"]),
    }
    policy = verifying(**rule)
    assert {name for name, user in users.items() if policy.resolve(user).verify} == admitted


@pytest.mark.parametrize("user", [None, User(), User(type=None), User(type=" ", roles=None)])
def test_a_user_without_a_type_is_external(user):
    assert verifying(user_types=["external-user"]).resolve(user).verify
    assert not verifying(user_types=["internal-user"]).resolve(user).verify


def test_a_role_is_not_read_letter_by_letter_nor_a_user_from_a_dict():
    with pytest.raises(ValueError, match="roles"):
        User(roles="support")
    with pytest.raises(TypeError, match="User, not dict"):
        Policy().resolve({"type": "internal-user"})


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"auto_reprompt_threshold": "A"}, "would reprompt every answer"),
        ({"auto_reprompt_threshold": "D"}, "must be B, C, F or off"),
        ({"auto_reprompt_threshold": True}, "must be B, C, F or off"),
        ({"apply_rules_as": "xor"}, "'and' or 'or'"),
        ({"enabled": "false"}, "valid boolean"),
        ({"user_types": "internal-user"}, "user_types"),
        ({"user_roles": [""]}, "user_roles"),
        ({"user_role": ["support"]}, "did you mean 'user_roles'"),
        ({"user_types": [], "userTypes": ["t"]}, "given twice"),
    ],
)
def test_an_invalid_rule_is_a_value_error(rule, message):
    with pytest.raises(ValueError, match=message):
        verifying(**rule)


def test_an_override_that_leaves_out_a_setting_is_an_error():
    partial = copy.deepcopy(SITE)
    del partial["apps"]["billing"]["verify_response"]["user_roles"]
    with pytest.raises(ValueError, match=r"apps\.billing\.verify_response leaves out user_roles"):
        Policy.model_validate(partial)


def test_a_dumped_policy_loads_again():
    policy = Policy.model_validate(SITE)
    again = Policy.model_validate_json(policy.model_dump_json())
    assert again.resolve(STAFF, "billing") == policy.resolve(STAFF, "billing")


TOML = """
[verifyResponse]
enabled = true
autoRepromptThreshold = "C"
userTypes = ["internal-user"]
userRoles = ["support"]
applyRulesAs = "or"
[traces]
enabled = true
userTypes = ["internal-user"]
[apps.billing.verifyResponse]
enabled = true
auto_reprompt_threshold = "f"
user_types = ["internal-user"]
user_roles = []
apply_rules_as = "and"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("p.toml", TOML), ("p.YML", yaml.dump(SITE)), ("p.json", json.dumps(SITE, indent=1))],
    ids=["toml", "yaml", "json"],
)
def test_files_load_like_the_dict(tmp_path, name, text, encoding):
    (tmp_path / name).write_text(text, encoding=encoding, newline="\r\n")
    assert Policy.load(tmp_path / name) == Policy.model_validate(SITE)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.toml", ""),
        ("p.yaml", "# to do"),
        ("p.json", '{"traces": {}}'),
        ("p.toml", "[verify_response]\nuser_roles = ['support']"),
        ("p.toml", "[verify_response]\nenabled = true"),
    ],
)
def test_a_file_that_verifies_nobody_by_omission_is_refused(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(SettingsError, match=f"{name}: .*nobody.*false"):
        Policy.load(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"), [("p.toml", "[traces]\nenabled = true"), ("p.yml", "traces: {enabled: true}")]
)
def test_the_line_in_the_refusal_opens_the_file(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(SettingsError) as refused:
        Policy.load(path)
    path.write_text(f"{str(refused.value).partition('at the top: ')[2]}\n{text}")
    assert not Policy.load(path).resolve(STAFF).verify


@pytest.mark.parametrize("make", [dict, Policy.model_validate])
@pytest.mark.parametrize("user_types", [[], ["guest"]])
def test_an_app_that_is_enabled_for_nobody_is_refused(make, user_types):
    def start(enabled):
        site = {"enabled": True, "user_types": ["staff"]}
        app = {"verify_response": {"enabled": enabled, "user_types": user_types}}
        policy = make({"verify_response": site, "apps": {"shop": app}})
        return Verity.from_env(mode="mock", policy=policy)

    with pytest.raises(SettingsError, match=r"apps\.shop\.verify_response is enabled for nobody"):
        start(enabled=True)
    assert (
        not start(enabled=False).ask("Who?", "Mira.", user=User(type="staff"), app="shop").checked
    )


def test_yaml_anchors_and_off_work(tmp_path):
    (tmp_path / "p.yaml").write_text(
        "verify_response: &site {enabled: true, user_roles: [support], autoRepromptThreshold: B}\n"
        "traces:\n"
        "apps: {myApp: {verify_response: {<<: *site, autoRepromptThreshold: off}}}\n"
    )
    access = Policy.load(tmp_path / "p.yaml").resolve(STAFF, "myApp")
    assert (access.verify, access.reprompt_threshold, access.traces) == (True, None, False)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.yaml", "traces: {enabled: false, enabled: true}", "'enabled' is given twice"),
        ("p.json", '{"traces": {}, "traces": {}}', "'traces' is given twice"),
        ("p.yaml", "traces: [", "line 1"),
        ("p.yaml", "- traces", "valid dictionary"),
        ("p.toml", "[traces]\nenabled = 1", r"traces\.enabled: "),
        ("p.toml", "<<<<<<< HEAD\n", "merge conflict markers"),
        ("p.ini", "", "ends in one of"),
        ("p.toml", None, "does not exist"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, text, message):
    if text is not None:
        (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message) as caught:
        Policy.load(tmp_path / name)
    assert name in str(caught.value)


types = st.sampled_from(["internal-user", "external-user", "partner"])
roles = st.lists(st.sampled_from(["support", "admin", "sales"]), max_size=3)
rule = {
    "enabled": st.sampled_from([True, True, False]),
    "user_types": st.lists(types, max_size=3),
    "user_roles": roles,
    "apply_rules_as": st.sampled_from(["and", "or"]),
}
sections = st.fixed_dictionaries(
    {
        "verify_response": st.fixed_dictionaries(
            {**rule, "auto_reprompt_threshold": st.sampled_from([None, "B", "C", "F"])}
        )
        | st.none(),
        "traces": st.fixed_dictionaries({**rule, "view_others_roles": roles}) | st.none(),
    }
)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(site=sections, override=sections)
def test_no_override_admits_a_user_whom_the_site_does_not(site, override):
    alone = Policy.model_validate(site)
    app_alone = Policy.model_validate({name: override[name] or site[name] for name in site})
    overridden = Policy.model_validate({**site, "apps": {"app": override}})
    for user in EVERYONE:
        by_site, by_app = alone.resolve(user), app_alone.resolve(user)
        access = overridden.resolve(user, "app")
        # Both ways: a policy that refused everyone would not pass.
        for right in ("verify", "traces", "others_traces"):
            assert getattr(access, right) == (getattr(by_site, right) and getattr(by_app, right))
        assert access.reprompt_threshold == (by_app.reprompt_threshold if access.verify else None)


EVERYONE = [
    User(type=kind, roles=held)
    for kind in (None, "internal-user", "partner")
    for held in ([], ["support"], ["admin"], ["sales", "admin"])
]
