"""Who gets verified answers, who sees traces, and why."""

from __future__ import annotations

import json
import os
import tomllib
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self, TypeVar
from uuid import UUID

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic.alias_generators import to_camel

from pytest_verity.errors import SettingsError, did_you_mean
from pytest_verity.files import git_fault, read_text, unique_keys
from pytest_verity.models import Grade

EXTERNAL = "external-user"

P = TypeVar("P", bound="Policy")

Name = Annotated[str, StringConstraints(strict=True, strip_whitespace=True, min_length=1)]
if TYPE_CHECKING:  # a list or a set may be given
    Names = Collection[str]
else:
    Names = Annotated[
        tuple[Name, ...], BeforeValidator(lambda names: () if names is None else names)
    ]


class User(BaseModel):
    """Who is asking. Only the policy and the audit trail see this, never a prompt.

    Args:
        id: Names the user in the audit trail, and tells their own traces from other users'.
            A number or a UUID becomes a text.
        type: The kind of user, matched against a rule's `user_types`. `external-user` by default.
        roles: Matched against a rule's `user_roles` and `view_others_roles`.

    Raises:
        ValueError: For an unknown argument, or a value of the wrong type.

    Example:
        verity.ask(question, evidence, user=User(id=7, type="internal-user", roles=["support"]))
    """

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    id: Annotated[
        str | None, BeforeValidator(lambda id: str(id) if isinstance(id, UUID) else id)
    ] = None
    type: Name = EXTERNAL
    roles: Names = ()

    @field_validator("id", "type", mode="before")
    @classmethod
    def _blank_is_unset(cls, value: object, info: Any) -> object:
        blank = value is None or (isinstance(value, str) and not value.strip())
        return cls.model_fields[info.field_name].default if blank else value


@dataclass(frozen=True, slots=True)
class Access:
    """What a policy gives one user in one app. `Policy.resolve` returns it.

    Attributes:
        verify: Whether the user's answers are verified.
        reprompt_threshold: A draft with this grade or a worse one is asked for again, if not None.
        traces: Whether the user may see the traces of their own answers.
        others_traces: Whether they may see those of other users' answers too.
        verify_reason, traces_reason, others_traces_reason: Why, naming the rule that decided.
    """

    verify: bool
    reprompt_threshold: Grade | None
    traces: bool
    others_traces: bool
    verify_reason: str
    traces_reason: str
    others_traces_reason: str


class _Keys(BaseModel):
    """Takes snake_case and camelCase keys, and refuses any other."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _spell(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            return given
        names = {key: name for name in cls.model_fields for key in (to_camel(name), name)}
        values: dict[str, object] = {}
        for key, value in given.items():
            if key not in names:
                spellings = cls.model_fields if str(key).islower() else names
                raise ValueError(f"unknown key {key!r}: {did_you_mean(str(key), spellings)}")
            if names[key] in values:
                raise ValueError(f"{names[key]} is given twice, in two spellings")
            values[names[key]] = value
        return values


class _Rule(_Keys):
    enabled: StrictBool = False
    user_types: Names = ()
    user_roles: Names = ()
    apply_rules_as: Annotated[
        Literal["and", "or"], BeforeValidator(lambda word: str(word).lower())
    ] = "and"

    def refusal(self, user: User) -> str | None:
        """Why this rule doesn't admit the user, or None if it does."""
        if not self.enabled:
            return "is not enabled"
        if not self.user_types and not self.user_roles:
            return "lists no user types and no roles, so it admits nobody"
        misses = []
        if self.user_types and user.type not in self.user_types:
            misses.append(f"the user type {user.type!r} is not in user_types")
        if self.user_roles and not set(user.roles) & set(self.user_roles):
            misses.append("the user has none of user_roles")
        one_of_two_is_enough = self.apply_rules_as == "or" and self.user_types and self.user_roles
        if not misses or (one_of_two_is_enough and len(misses) == 1):
            return None
        return f"doesn't admit the user: {', and '.join(misses)}"


class _VerifyRule(_Rule):
    auto_reprompt_threshold: Grade | None = None

    @field_validator("auto_reprompt_threshold", mode="before")
    @classmethod
    def _threshold(cls, value: object) -> Grade | None:
        # TOML has no null, and YAML reads `off` as false.
        word = str(value).strip().upper()
        if value is None or value is False or word == "OFF":
            return None
        if word not in ("B", "C", "F"):
            why = ", which would reprompt every answer" if word == "A" else ""
            raise ValueError(f"must be B, C, F or off, not {value!r}{why}")
        return Grade(word)


class _TracesRule(_Rule):
    view_others_roles: Names = ()


class _Sections(_Keys):
    verify_response: _VerifyRule | None = None
    traces: _TracesRule | None = None


class Policy(_Sections):
    """Who gets verified answers and who sees traces: the site's rules, and each app's overrides.

    Keys may be in snake_case or camelCase. With no `traces`, nobody sees them. `load` and
    `Verity.from_env` refuse a policy that verifies nobody, unless it says `enabled = false`.

    Args:
        verify_response: The rule for verification: `enabled`, `user_types`, `user_roles`,
            `apply_rules_as` ("and" or "or") and `auto_reprompt_threshold`.
        traces: The rule for traces, with `view_others_roles` in place of the threshold.
        apps: Either section again, by an app's name. A user must pass the site's rule too.

    Raises:
        ValueError: For an unknown key, a bad value, or an override that leaves a setting out.

    Example:
        policy = Policy.model_validate(
            {"verify_response": {"enabled": True, "user_types": ["external-user"]}}
        )
        verity = Verity.from_env(policy=policy)
    """

    apps: Annotated[dict[Name, _Sections], BeforeValidator(lambda apps: apps or {})] = Field(
        default_factory=dict
    )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a policy from a file.

        Args:
            path: A `.toml`, `.yaml`, `.yml` or `.json` file.

        Raises:
            SettingsError: If the file can't be read, is no valid policy, or verifies nobody
                without saying `enabled = false`. It lists each fault.

        Example:
            policy = Policy.load("policy.toml")
        """
        return usable_policy(cls, _read(Path(path)), os.fspath(path))

    def resolve(self, user: User | None = None, app: str | None = None) -> Access:
        """What the user gets in the app, and why.

        Args:
            user: Who is asking. None is an anonymous external user.
            app: The app's name. One that has no override gets the site's rules.

        Raises:
            TypeError: If `user` is no `User`, or `app` is no text.

        Example:
            print(policy.resolve(User(roles=["support"]), "helpdesk").verify_reason)
        """
        user = checked_user(user, app)
        verify_rules = self._rules("verify_response", app)
        traces_rules = self._rules("traces", app)
        verify, verify_reason = _admission(verify_rules, user)
        traces, traces_reason = _admission(traces_rules, user)
        others, others_reason = _oversight(traces_rules, user) if traces else (False, traces_reason)
        return Access(
            verify=verify,
            reprompt_threshold=verify_rules[-1][1].auto_reprompt_threshold if verify else None,
            traces=traces,
            others_traces=others,
            verify_reason=verify_reason,
            traces_reason=traces_reason,
            others_traces_reason=others_reason,
        )

    def _rules(self, section: str, app: str | None) -> list[tuple[str, Any]]:
        """The site's rule, then the app's if it has one. A user must pass each."""
        rules = [(f"the site's {section} rule", getattr(self, section) or _Rule())]
        if app in self.apps and (override := getattr(self.apps[app], section)):
            rules.append((f"the {section} rule of the app {app!r}", override))
        return rules

    @model_validator(mode="after")
    def _overrides_are_whole(self) -> Self:
        problems = []
        for app, sections in self.apps.items():
            for section in _Sections.model_fields:
                site, override = getattr(self, section), getattr(sections, section)
                if site is None or override is None:
                    continue
                if left := site.model_fields_set - override.model_fields_set:
                    problems.append(f"apps.{app}.{section} leaves out {', '.join(sorted(left))}")
        if problems:
            advice = "An override replaces the site's section whole, so give each of its settings"
            raise ValueError(f"{'; '.join(problems)}. {advice}")
        return self


def usable_policy(kind: type[P], given: object, name: str) -> P:
    """The policy in a `Policy` or a dict. Raises `SettingsError`, with `name` before each fault."""
    try:
        policy = kind.model_validate(given)
    except ValidationError as invalid:
        faults = [_fault(error) for error in invalid.errors()]
    else:
        faults = list(_oversights(policy, Path(name).suffix.lower()))
    if faults:
        raise SettingsError("\n".join(f"{name}: {fault}" for fault in faults))
    return policy


def _oversights(policy: Policy, suffix: str) -> Iterator[str]:
    """Each place where nobody would be verified, though no `enabled = false` says so."""
    syntax = _SYNTAX.get(suffix, _SYNTAX[""])
    site = policy.verify_response
    if site is None:
        yield (
            "it has no verify_response, so nobody would be verified. Add one that lists "
            "user_types. To verify nobody, say enabled = false with this line at the top: "
            f"{syntax.section_off}"
        )
        return
    rules: dict[str | None, _Rule] = {None: site}
    if site.enabled:
        rules |= {app: own for app, each in policy.apps.items() if (own := each.verify_response)}
    for app, rule in rules.items():
        place = "verify_response" if app is None else f"apps.{app}.verify_response"
        # Roles only ever admit, so if anyone is admitted, one of these users is.
        roles = [*site.user_roles, *rule.user_roles]
        users = [User(type=t, roles=roles) for t in (EXTERNAL, *site.user_types, *rule.user_types)]
        if "enabled" not in rule.model_fields_set:
            yield (
                f"{place} has no `enabled`, so nobody would be verified. "
                f"Add this line to it, or the same with false: {syntax.enabled}"
            )
        elif rule.enabled and not any(policy.resolve(user, app).verify for user in users):
            whom = "whom to verify" if app is None else "users whom the site's rule admits too"
            yield (
                f"{place} is enabled for nobody. To verify nobody, set enabled = false. "
                f"Otherwise list {whom}, with a line such as: {syntax.user_types}"
            )
        else:
            continue
        if app is None:  # every app follows from that
            return


def checked_user(user: User | None, app: str | None) -> User:
    """The user, or an anonymous one. A look-alike of either argument could slip past a rule."""
    if not isinstance(user, User | None):
        raise TypeError(f"user must be a pytest_verity.User, not {type(user).__name__}")
    if not isinstance(app, str | None):
        raise TypeError(f"app must be an app's name, not {type(app).__name__}")
    return user or User()


def _admission(rules: list[tuple[str, _Rule]], user: User) -> tuple[bool, str]:
    for name, rule in rules:
        if refusal := rule.refusal(user):
            return False, f"{name} {refusal}"
    return True, "the user is admitted by " + " and by ".join(name for name, _ in rules)


def _oversight(rules: list[tuple[str, _TracesRule]], user: User) -> tuple[bool, str]:
    for name, rule in rules:
        if not set(user.roles) & set(rule.view_others_roles):
            return False, f"the user has none of view_others_roles in {name}"
    return True, "the user has one of view_others_roles"


def _fault(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, after the keys that lead to it."""
    message: str = error["msg"].removeprefix("Value error, ")
    return f"{'.'.join(map(str, error['loc']))}: {message}" if error["loc"] else message


def _parse_yaml(text: str) -> object:
    # Cases have a reader of their own, which keeps every value as text. A policy needs booleans.
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> dict[Hashable, Any]:
            unique_keys([(key.value, None) for key, _ in node.value if key.id == "scalar"])
            return super().construct_mapping(node, deep)

    try:
        return yaml.load(text, Loader)
    except yaml.YAMLError as error:
        raise ValueError(error) from None


_PARSERS: dict[str, Callable[[str], object]] = {
    ".toml": tomllib.loads,
    ".yaml": _parse_yaml,
    ".yml": _parse_yaml,
    ".json": lambda text: json.loads(text, object_pairs_hook=unique_keys),
}


class _Lines(NamedTuple):
    """The lines that a message may tell a user to add, in one kind of file."""

    section_off: str
    enabled: str
    user_types: str


_YAML = _Lines("verify_response: {enabled: false}", "enabled: true", f"user_types: [{EXTERNAL}]")
_SYNTAX = {
    ".toml": _Lines(
        "verify_response = {enabled = false}", "enabled = true", f'user_types = ["{EXTERNAL}"]'
    ),
    ".yaml": _YAML,
    ".yml": _YAML,
    ".json": _Lines(
        '"verify_response": {"enabled": false}', '"enabled": true', f'"user_types": ["{EXTERNAL}"]'
    ),
    "": _Lines(  # a dict
        '"verify_response": {"enabled": False}', '"enabled": True', f'"user_types": ["{EXTERNAL}"]'
    ),
}


def _read(path: Path) -> object:
    """The file's content, parsed as its suffix says."""
    if not (parse := _PARSERS.get(path.suffix.lower())):
        raise SettingsError(f"{path}: a policy file's name ends in one of {', '.join(_PARSERS)}")
    try:
        text = read_text(path)
    except ValueError as error:
        raise SettingsError(f"{path} {error}") from None
    try:
        content = parse(text)
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{path}: {git_fault(text) or error}") from None
    return {} if content is None else content
