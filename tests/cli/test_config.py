"""config.toml as people save it, variables, and `agytui config`."""

import codecs
import re

import pytest

from agytui.config.editing import as_toml
from agytui.config.loading import SIZE_LIMIT, current_config, load, load_config
from agytui.config.schema import Config
from agytui.config.settings import all_settings
from agytui.errors import Problem
from agytui.paths import config_path
from tests.rig.outside import configure

PLAIN = "[breakers]\nturn_budget = 256000\nenabled = false\n[notifications]\nquota_low_at = 0.8\n"


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN,
        codecs.BOM_UTF8 + PLAIN.replace("\n", "\r\n").encode(),
        '[Breakers]\nTurn-Budget = "256K"\nENABLED = "No"\n[NOTIFICATIONS]\nquotaLowAt = "80%"',
        'breakers.turn_budget = " 0.256 m "\nbreakers.enabled = 0\nnotifications = { quota_low_at = "80 %" }',
        PLAIN.replace("256000", '"256,000"').replace("0.8", '"0.8"'),
        PLAIN.replace("256000", "256_000"),
    ],
)
def test_spellings_of_the_same_file(saved):
    configure(saved)
    config = load_config()
    assert (config.breakers.turn_budget, config.breakers.enabled) == (256_000, False)
    assert config.notifications.quota_low_at == 0.8


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("[breakers]\nturn_budget = 256K", r'line 2: turn_budget: .*"256K", in straight quotes'),
        ("[notifications]\r\nquota_low_at = 80%\r\n", r'line 2: quota_low_at: .*"80%"'),
        ("[display]\ntheme = “light”", "line 2: theme: .*straight quotes"),
        ('[display]\ntheme =\xa0"dark"', "line 2: theme: .*no-break space"),
        ("[display]\nprivate = True", "line 2: private: .*in lower case"),
        ("[display]\ntheme: light", "line 2: theme: .*key = value"),
        ('[display]\ntheme = "dark"\ntheme = "light"\n', "line 3: theme: .*twice"),
        ('[display]\ntheme = "dark"\nTheme = "light"', "display.theme is set twice"),
        ("[notifications]\nquota_low_at = 80", 'notifications.quota_low_at must be a share .*"80%"'),
        ("[notifications]\nquota_low_at = nan", "must be a share"),
        ('[breakers]\nturn_budget = "1,5M"', "breakers.turn_budget must be a number of tokens"),
        ('[breakers]\nturn_budget = "256.000"', "must be a number of tokens"),
        ("[breakers]\nturn_budget = 256.000", "must be a number of tokens"),
        ("[breakers]\nturn_budget = true", "must be a number of tokens"),
        ("[breakers]\nturn_budgt = 5", "breakers.turn_budgt is not a setting. Did you mean turn_budget"),
        ('theme = "light"', r"Move it under \[display\]"),
        ("[budgets]\nfast = 0.6\nreasoning = 0.6", r"\[budgets\]: .*more than 100%"),
        ("breakers = false", "breakers is a table"),
        ('[display]\ntheme = "sepia"', 'must be one of "dark", "light"'),
        ('[notifications]\nevents = ["lunch"]', 'each item one of .*"quota_low"'),
        ('[notifications]\nwebhook = "example.com/x"', "starts with http://"),
        (PLAIN.encode("utf-16"), "is not UTF-8"),
        pytest.param("#" * (SIZE_LIMIT + 1), "over the limit", id="huge"),
        pytest.param("a = " + "[" * 5000, "line 1", id="deep"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(saved, said):
    configure(saved)
    with pytest.raises(Problem, match=f"{re.escape(str(config_path()))}.*{said}"):
        load_config()


def test_the_last_good_values_stay():
    configure(PLAIN)
    assert current_config().breakers.turn_budget == 256_000
    for broken in (PLAIN.replace("turn_budget", "turn_bugdet"), "[breakers"):
        configure(broken)
        assert current_config().breakers.turn_budget == 256_000
    configure("")
    assert current_config() == Config()


def test_with_no_last_good_values_one_mistake_costs_only_its_own_setting():
    configure(PLAIN + "nonsense = 1")
    assert current_config().breakers.turn_budget == 256_000


def test_variables_override_the_file(monkeypatch):
    configure(PLAIN)
    monkeypatch.setenv("AGYTUI_BREAKERS_TURN_BUDGET", "2m")
    monkeypatch.setenv("AGYTUI_NOTIFICATIONS_EVENTS", "Quota-Low, quota_back")
    config = load_config()
    assert (config.breakers.turn_budget, config.breakers.enabled) == (2_000_000, False)
    assert config.notifications.events == ("quota_low", "quota_back")
    monkeypatch.setenv("AGYTUI_BREAKERS_ENABLED", "perhaps")
    with pytest.raises(Problem, match="The variable AGYTUI_BREAKERS_ENABLED must be true or false"):
        load_config()


def test_every_setting_has_help_a_variable_and_a_default_that_reads_back(home, monkeypatch):
    configure(re.sub(r"(?m)^# (?=\S+ = )", "", home.run("config", "reference").stdout))
    assert load_config() == Config()
    for setting in all_settings().values():
        assert setting.description, setting.name
        default = setting.shown(Config())
        monkeypatch.setenv(setting.variable, default if isinstance(default, str) else as_toml(default))
        assert default == "" or load().sources[setting.name] == setting.variable
    assert load_config() == Config()


def test_set_keeps_comments_spelling_line_ends_and_a_link(home):
    mine = '# mine\r\n[Breakers]  # why\r\nTurn-Budget = 5  # small\r\n\r\n[keys]\r\n# habit\r\nquit = "Q"\r\n'
    (dotfile := home.path / "dotfile").write_bytes(codecs.BOM_UTF8 + mine.encode())
    config_path().parent.mkdir(parents=True)
    config_path().symlink_to(dotfile)
    for words in ("breakers.turn_budget 1.5m", "keys.history H", "display.theme Light"):
        assert home.run("config", "set", *words.split()).exit_code == 0
    kept = mine.replace("= 5", '= "1500K"') + 'history = "H"\r\n'
    assert dotfile.read_bytes().startswith(codecs.BOM_UTF8 + kept.encode())
    shown = home.json("config")
    assert (shown["settings"]["display.theme"], shown["sources"]["display.theme"]) == ("light", "file")


def test_set_refuses_a_bad_value_and_a_file_that_it_cannot_parse(home):
    configure("[display\n")
    assert "line 1" in home.run("config", "set", "display.theme", "light").stderr
    assert "must be one of" in home.run("config", "set", "display.theme", "sepia").stderr
    assert "Did you mean display.theme?" in home.run("config", "set", "display.them", "light").stderr
    assert config_path().read_text() == "[display\n"


def test_values_are_checked_against_each_other_only_once_all_are_in(home, monkeypatch):
    configure("[budgets]\nfast = 0.6")
    assert "more than 100%" in home.run("config", "set", "budgets.reasoning", "60%").stderr
    monkeypatch.setenv("AGYTUI_BUDGETS_REASONING", "60%")
    monkeypatch.setenv("AGYTUI_BUDGETS_FAST", "40%")
    assert (load_config().budgets.reasoning, load_config().budgets.fast) == (0.6, 0.4)


def test_an_address_is_shown_without_its_secrets(home):
    configure('notifications.webhook = "https://me:PLANTED@hooks.example/PLANTED?k=PLANTED"')
    for output in (home.run("config").output, home.run("config", "--json").output):
        assert "hooks.example" in output and "PLANTED" not in output


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('qiut = "Q"', "keys.qiut is not an action. Did you mean quit?"),
        ('quit = "hyperspace"', "keys.quit must be a key such as"),
        ('quit = ""', "keys.quit must be a key such as"),
        ('quit = "x"', "keys.quit: x is taken by keys.cancel"),
        ('quit = "j"', "keys.quit: j is taken by"),
        ('history_sort = "f"', "keys.history_sort: f is taken by keys.history_filter"),
        ('help = "S"', "keys.help: S is taken by keys.history_reverse"),
        ('quit = "ctrl+i"', "keys.quit: tab is taken by"),
        ('quit = "z"\nhelp = "z"', "keys.quit: z is taken by keys.help"),
    ],
)
def test_a_bad_key_is_named(home, keys, said):
    configure(f"[keys]\n{keys}")
    result = home.run("config")
    assert result.exit_code == 1 and said in result.stderr and len(result.stderr.splitlines()) == 1


def test_keys_as_people_write_them(home):
    configure('[keys]\nQuit = "Shift+Q, Ctrl-K"\nsettings = "+"\nadd-account = ","\nhelp = "F5"')
    rows = {row.split()[0]: re.split(r"  +", row)[1] for row in home.run("config", "keys").stdout.splitlines()}
    assert [rows[name] for name in ("quit", "settings", "add_account", "help")] == ["Q ctrl+k", "+", ",", "f5"]


def test_edit_starts_from_the_reference_and_checks_the_result(home, monkeypatch):
    monkeypatch.setenv("VISUAL", "sh -c 'echo nonsense >> $0'")
    assert "line" in home.run("config", "edit").stderr
    assert "# theme" in config_path().read_text()
