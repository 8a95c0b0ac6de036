import pytest

from agytui.accounts.standing import Bar
from agytui.agy.session import Choice
from agytui.config.schema import Breakers, Budgets, Config, Routing
from agytui.continuity.planning import models, plan_wording, shares
from agytui.continuity.planning.advice import advise
from agytui.continuity.planning.habits import Sent
from agytui.continuity.planning.models import Model, Tier
from agytui.continuity.planning.outlook import Outlook, Place
from agytui.continuity.planning.pace import Stock
from agytui.continuity.planning.quota_cost import Rate
from agytui.conversations.model import Usage
from tests.rig.shared import SHARED, needs_shared

NOW = 1_800_000_000
EFFORTS = ("low", "medium", "high")
HYDROGEN, ARGON, FLASH, OPUS = MODELS = (
    Model("gemini-4-hydrogen", "Gemini 4 Hydrogen", EFFORTS),
    Model("gemini-4-argon", "Gemini 4 Argon", EFFORTS),
    Model("gemini-3.8-flash", "Gemini 3.8 Flash", EFFORTS),
    Model("claude-opus-5-5", "Claude Opus 5.5", EFFORTS),
)
EDIT, FILE, DEBUG = "fix the typo", "write tests for the cart", "why does it crash?"


def bucket(name, left, dollars=100, learned=True, **used):
    return Stock(Bar(name, left, NOW + 3600, left == 0), left, Rate(1 / dollars, learned), used=used)


def advice(prompt, *stocks, place=None, **known):
    outlook = Outlook(**{"models": MODELS, "stocks": stocks, "default_model": ARGON.id, **known})
    return advise(prompt, 0, outlook, place or Place(), NOW)


def proposed(*arguments, **options):
    return str(advice(*arguments, **options).route)


def test_the_cheapest_that_fits():
    prompts = EDIT, FILE, "split the monolith", DEBUG
    assert [proposed(prompt) for prompt in prompts] == ["Flash low", "Hydrogen medium", "Argon medium", "Argon high"]
    assert proposed(DEBUG, models=(FLASH, HYDROGEN)) == "Hydrogen high"
    assert advice(DEBUG, models=()).route is None


def test_with_no_cue_nothing_is_proposed():
    assert not advice("hmm, the tea thing from before").switches


def test_only_models_with_quota_are_proposed():
    found = advice(DEBUG, bucket("gemini-5h", 0), bucket("3p-5h", 1))
    assert (str(found.route), found.route.reason) == ("Opus 5.5 high", "Gemini 5h is spent")
    assert (found.own.verdict, found.routed.verdict, found.fallback.model) == ("stop", "go", OPUS)
    assert advice(DEBUG, bucket("gemini-5h", 0), bucket("3p-5h", 0)).routed.verdict == "stop"


def test_a_warm_cache_can_outweigh_a_cheaper_model():
    warm = Place(HYDROGEN.id, "low", "c", 200_000, cached_model="gemini-4-hydrogen-low", cached_at=NOW - 60)
    assert advice(EDIT, place=warm).route.reason == "keeps a 200K warm cache"
    assert not advice(EDIT, place=warm).switches
    assert proposed(EDIT, place=warm._replace(cached_at=NOW - 3600)) == "Flash low"
    assert advice(DEBUG, place=warm).route.reason == "worth losing a 200K cache"


def test_published_prices():
    usage = Usage(10**6, 10**6, 10**6)
    assert models.weight(usage, "Gemini 3.8 Flash (High)", Routing()) == pytest.approx(0.75 + 0.0375 + 3.75)
    assert models.weight(usage, "gemini-4-argon-low", Routing()) == pytest.approx(6 + 0.3 + 30)


def test_it_learns_from_overrides_and_a_change_of_mind():
    def sent(model, picked):
        return Sent(NOW, "edit", model.key, Tier.DEEP, "medium", True, picked)

    assert (
        proposed(EDIT, journal=(sent(OPUS, True),)) == proposed(EDIT, journal=(sent(OPUS, False),) * 5) == "Flash low"
    )
    habit = (sent(OPUS, True),) * 2
    assert proposed(EDIT, journal=habit) == proposed(EDIT, journal=(sent(OPUS, False),) * 6) == "Opus 5.5 medium"
    assert proposed(DEBUG, journal=habit) == "Argon high"
    assert proposed(EDIT, journal=habit * 3 + (sent(ARGON, True),) * 2) == "Argon medium"
    assert proposed(EDIT, bucket("3p-5h", 0), journal=habit) == "Flash low"
    assert proposed(EDIT, journal=habit, config=Config(routing=Routing(learn=False))) == "Flash low"


def test_it_learns_from_outcomes():
    tripped, done = (Sent(NOW, "edit", FLASH.key, Tier.LIGHT, outcome=outcome) for outcome in ("tripped", "done"))
    assert proposed(EDIT, journal=(tripped, done, tripped)) == "Hydrogen low"
    assert proposed(EDIT, journal=(tripped, tripped, *(done,) * 4)) == "Flash low"


def test_go_warn_and_stop():
    need = advice(DEBUG, bucket("gemini-5h", 1)).own.need
    lefts = need.high / 0.69, need.high / 0.71, need.typical * 1.01, need.typical * 0.99
    assert [advice(DEBUG, bucket("gemini-5h", left)).own.verdict for left in lefts] == ["go", "warn", "warn", "stop"]
    assert advice(DEBUG, bucket("gemini-5h", lefts[-1], learned=False)).own.verdict == "warn"


def test_the_tightest_bucket_is_the_one_that_the_turn_would_empty_first():
    found = advice(DEBUG, bucket("gemini-5h", 0.6, 20), bucket("gemini-weekly", 0.3, 400), bucket("3p-5h", 0.01))
    assert found.own.need.stock.bar.id == "gemini-5h"


def test_unknown_quota_never_blocks():
    found = advice(DEBUG, bucket("gemini-5h", None), budgets=Budgets(0.5, 0.3, 0.2, 0.9))
    assert (found.own.verdict, found.own.need) == ("go", None)


def test_token_budgets():
    config = Config(breakers=Breakers(conversation_budget=5_000_000))
    place = Place(context=50_000, spent=4_990_000)
    assert advice(EDIT, config=config, place=place).own.limit[:3] == ("stop", "conversation", 10_000)
    assert advice(EDIT, config=config, place=place._replace(spent=0)).own.verdict == "go"


def test_credits_matter_only_near_the_end():
    asked = [advice(DEBUG, bucket("gemini-5h", left), credits=True).own.credits for left in (1, 0.01, 0)]
    assert asked == [False, True, True]


def test_the_reserve_holds_back_only_the_week():
    held = Budgets(weekly_reserve=0.2)
    assert advice(DEBUG, bucket("gemini-weekly", 0.2), budgets=held).own.limit[:2] == ("stop", "reserve")
    assert advice(DEBUG, bucket("gemini-5h", 0.2), budgets=held).own.verdict == "go"


def test_a_spent_share_degrades_and_never_stops():
    def with_shares(prompt, model, budgets=shares.SENSIBLE, **used):
        return advice(
            prompt, bucket("gemini-5h", 0.4, **used), models=MODELS[:3], budgets=budgets, place=Place(model.id)
        )

    found = with_shares(DEBUG, ARGON, reasoning=0.6)
    assert (str(found.route), found.route.reason) == ("Hydrogen high", "reasoning share spent")
    assert (found.own.verdict, found.fallback.model) == ("warn", HYDROGEN)
    assert with_shares(DEBUG, ARGON, Budgets(), reasoning=0.6).own.verdict == "go"
    borrowing = with_shares(EDIT, FLASH, fast=0.4, background=0.2)
    assert (borrowing.own.verdict, borrowing.route.model) == ("go", FLASH)
    assert len(plan_wording.borrowings(borrowing.own)) == 2


def test_shares_that_cannot_be_used_are_divided():
    assert shares.shares(shares.SENSIBLE, {"reasoning", "background"}) == pytest.approx(
        {"reasoning": 10 / 13, "background": 3 / 13}
    )
    assert shares.shares(Budgets(reasoning=0.4)) == pytest.approx({"reasoning": 0.4, "fast": 0.3, "background": 0.3})
    with pytest.raises(ValueError, match="more than 100%"):
        Budgets(0.6, 0.6)


@needs_shared
def test_the_models_that_agy_really_lists():
    lines = (SHARED / "agy" / "captures" / "07-models-2026-10-16.tsv").read_text().splitlines()
    found = models.from_choices([Choice(*line.split("\t")) for line in lines])
    assert [(m.slug(models.nearest_effort(m, "low")), models.tier_of(m.id, Routing()).name) for m in found] == [
        ("gemini-4-argon-low", "DEEP"),
        ("gemini-3.8-flash-low", "LIGHT"),
        ("claude-opus-5-5-low", "DEEP"),
        ("claude-sonnet-5-5-low", "STANDARD"),
        ("gpt-oss-120b-medium", "LIGHT"),
    ]
