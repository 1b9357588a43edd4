"""The results of "Learning Combat in NetHack" (Campbell and Verbrugge, 2017).

The paper gives no numbers for its figures, so each test turns its words into a bound.
"""

from collections.abc import Mapping, Sequence

import pandas as pd

from arenalab.analysis.claims.estimates import Estimate, all_of
from arenalab.analysis.claims.paper import Finding, NoEvidenceError, Paper
from arenalab.analysis.nethack.arena import BAR_WINS, Arena

NETHACK = Paper[Arena]("nethack")

_WANDS = [f"zap wand of {wand}" for wand in ("lightning", "sleep", "cancellation", "death")]
_IN_FIGURE_3 = f"Read from dqn_paper's Figure 3, in the bars with {BAR_WINS} wins or more"


@NETHACK.claim(
    "Weapons: the DQN beats the baseline.",
    reported="Higher bars in Figure 2, top",
    method="dqn_paper's win rate less the baseline's, paired by seed, is above 0.",
)
def _beats_baseline_with_weapons(arena: Arena) -> Finding:
    return _beats_baseline(arena, "weapons")


@NETHACK.claim(
    "Weapons: the DQN beats the baseline against every monster.",
    reported="12 of 12 monsters",
    method="The paired difference is above 0 for each monster.",
)
def _beats_baseline_everywhere(arena: Arena) -> Finding:
    gains = {monster: arena.gain("weapons", monster) for monster in arena.monsters("weapons")}
    verdicts = [gain.above(0) for gain in gains.values()]
    least = _ranked(gains)[0]
    return all_of(verdicts), (
        f"Clearly ahead on {verdicts.count('holds')} of {len(gains)} and clearly not on "
        f"{verdicts.count('fails')}. Least: {least}, {gains[least].points()}"
    )


@NETHACK.claim(
    "Weapons: the DQN's lead is larger against the trapper and the disenchanter.",
    reported="More pronounced than against others",
    method="Each of the two paired differences is above the one over all monsters.",
)
def _lead_is_pronounced(arena: Arena) -> Finding:
    overall = arena.gain("weapons")
    gains = {monster: arena.gain("weapons", monster) for monster in ("trapper", "disenchanter")}
    verdict = all_of((gain - overall).above(0) for gain in gains.values())
    return verdict, "; ".join(f"{m} {g.points()}" for m, g in (gains | {"all": overall}).items())


@NETHACK.claim(
    "Weapons: the DQN does worst against the lich and the nalfeshnee.",
    reported="The two lowest bars",
    method="dqn_paper's win rate against each of the two is below that against every other.",
)
def _worst_monsters(arena: Arena) -> Finding:
    named = ("lich", "nalfeshnee")
    others = arena.monsters("weapons", besides=named)
    rates = {m: arena.win_rate("weapons", monster=m) for m in (*named, *others)}
    verdict = all_of((rates[m] - rates[other]).below(0) for m in named for other in others)
    return verdict, "Lowest first: " + _listed(rates, [*_ranked(rates)[:2], *named])


@NETHACK.claim(
    "Weapons: any attack easily defeats the guardian naga and the Nazgul.",
    reported="Easily defeated",
    method="The baseline, with its random weapon, wins over 75% against each.",
)
def _easy_monsters(arena: Arena) -> Finding:
    rates = {m: arena.win_rate("weapons", "baseline", m) for m in ("guardian naga", "Nazgul")}
    return all_of(rate.above(0.75) for rate in rates.values()), _listed(rates)


@NETHACK.claim(
    "Weapons: the hero carries a tsurugi in half of the fights.",
    reported="50%",
    method="The fraction of evaluation fights that start with one is from 45% to 55%.",
)
def _tsurugi_is_common(arena: Arena) -> Finding:
    kits = arena.fights("weapons", "baseline")["carried"]
    rate = Estimate.rate(["tsurugi" in kit for kit in kits])
    return rate.between(0.45, 0.55), rate.percent()


@NETHACK.claim(
    "Weapons: the DQN prefers the tsurugi to every other weapon.",
    reported="Equipped disproportionately often",
    method="In dqn_paper's wins, a carried tsurugi is the weapon used most more often than any "
    "other carried weapon is.",
)
def _tsurugi_is_preferred(arena: Arena) -> Finding:
    kits = arena.wins("weapons")[["weapon", "carried"]].explode("carried")
    kits = kits[kits["carried"].isin({"tsurugi", *kits["weapon"]})]
    used = (kits["weapon"] == kits["carried"]).groupby(kits["carried"])
    return _leads({weapon: Estimate.rate(flags.tolist()) for weapon, flags in used}, "tsurugi")


@NETHACK.claim(
    "Weapons: the DQN approaches in nearly every fight.",
    reported="Nearly every episode",
    method="Over 90% of dqn_paper's wins have the approach action.",
)
def _approaches(arena: Arena) -> Finding:
    rate = Estimate.rate(arena.wins("weapons")["approached"].tolist())
    return rate.above(0.9), rate.percent()


@NETHACK.claim(
    "Weapons: the DQN both approaches and lines up in most fights.",
    reported="The majority of episodes",
    method="Over 50% of dqn_paper's wins have both approach and one of the line-up actions.",
)
def _lines_up_too(arena: Arena) -> Finding:
    wins = arena.wins("weapons")
    rate = Estimate.rate((wins["approached"] & wins["lined_up"]).tolist())
    return rate.above(0.5), rate.percent()


@NETHACK.claim(
    "Weapons: the DQN often moves at random against the trapper.",
    reported="Used often",
    method="Over a quarter of dqn_paper's wins against the trapper have a random move, which is "
    "more than against the rest.",
)
def _random_moves(arena: Arena) -> Finding:
    arena.monsters("weapons", besides=["trapper"])
    wins = arena.wins("weapons")
    rates = {"trapper": _rate(arena.wins("weapons", "trapper")["moved_randomly"])}
    rates["the rest"] = _rate(wins[wins["monster"] != "trapper"]["moved_randomly"])
    lead = rates["trapper"] - rates["the rest"]
    return all_of([rates["trapper"].above(0.25), lead.above(0)]), _listed(rates)


@NETHACK.claim(
    "Weapons: the baseline settles a fight in about 40 actions.",
    reported="About 40",
    method="The mean over fights that end in a win or a death is within a fifth of it.",
)
def _baseline_length(arena: Arena) -> Finding:
    return _lasts(arena.fights("weapons", "baseline"), 40)


@NETHACK.claim(
    "Weapons: the DQN settles a fight in about 55 actions.",
    reported="About 55",
    method="dqn_paper's mean over fights that end in a win or a death is within a fifth of it.",
)
def _dqn_length(arena: Arena) -> Finding:
    return _lasts(arena.fights("weapons"), 55)


@NETHACK.claim(
    "Weapons: the DQN sometimes wastes actions by cycling through weapons.",
    reported="Sometimes",
    method="In over 5% of its fights, dqn_paper wields twice or more before its first blow.",
)
def _cycles_weapons(arena: Arena) -> Finding:
    rate = _rate(arena.fights("weapons")["cycled_weapons"])
    return rate.above(0.05), rate.percent()


@NETHACK.claim(
    "Items: the DQN beats the baseline.",
    reported="Higher bars in Figure 2, bottom",
    method="dqn_paper's win rate less the baseline's, paired by seed, is above 0.",
)
def _beats_baseline_with_items(arena: Arena) -> Finding:
    return _beats_baseline(arena, "items")


@NETHACK.claim(
    "Items: the DQN's lead over the baseline is smaller than with weapons.",
    reported="Less pronounced",
    method="The paired difference in items is below the one in weapons.",
)
def _lead_shrinks(arena: Arena) -> Finding:
    items, weapons = arena.gain("items"), arena.gain("weapons")
    return (items - weapons).below(0), f"items {items.points()}; weapons {weapons.points()}"


@NETHACK.claim(
    "Items: the DQN does no better than with weapons alone.",
    reported="Generally the same or lower",
    method="dqn_paper's win rate in items is less than 2 points above the one in weapons.",
)
def _items_do_not_help(arena: Arena) -> Finding:
    rates = {scenario: arena.win_rate(scenario) for scenario in ("items", "weapons")}
    return (rates["items"] - rates["weapons"]).below(0.02), _listed(rates)


@NETHACK.claim(
    "Items: the baseline does worse than with weapons alone.",
    reported="Worse",
    method="The baseline's win rate in items is below the one in weapons.",
)
def _items_hurt_the_baseline(arena: Arena) -> Finding:
    rates = {scenario: arena.win_rate(scenario, "baseline") for scenario in ("items", "weapons")}
    return (rates["items"] - rates["weapons"]).below(0), _listed(rates)


@NETHACK.claim(
    "Items: the trapper is the exception, where the baseline does far better than with weapons.",
    reported="An outlier, on which it excels",
    method="The baseline's win rate against the trapper is over 10 points higher in items.",
)
def _trapper_is_an_outlier(arena: Arena) -> Finding:
    rates = {name: arena.win_rate(name, "baseline", "trapper") for name in ("items", "weapons")}
    return (rates["items"] - rates["weapons"]).above(0.1), _listed(rates)


@NETHACK.claim(
    "Items: the tsurugi is again the DQN's favourite weapon.",
    reported="The most favoured",
    method="It is the weapon used most in more of dqn_paper's wins than any other is.",
)
def _tsurugi_again(arena: Arena) -> Finding:
    used = arena.wins("items")["weapon"]
    weapons = {"tsurugi", *used} - {"bare hands"}
    return _leads({weapon: _rate(used == weapon) for weapon in sorted(weapons)}, "tsurugi")


@NETHACK.claim(
    "Items: gain ability is the only potion that the DQN uses with any frequency.",
    reported="One potion",
    method=f"{_IN_FIGURE_3}: it passes 3% in a bar, and no other potion does.",
)
def _one_potion(arena: Arena) -> Finding:
    shown = _shown(arena.figure_3("items"), "potion")
    holds = bool(shown) and all(action.endswith("potion of gain ability") for action in shown)
    return "holds" if holds else "fails", _passing(shown)


@NETHACK.claim(
    "Items: the DQN seldom reads scrolls.",
    reported="Not used often",
    method=f"{_IN_FIGURE_3}: no scroll passes 3%.",
)
def _few_scrolls(arena: Arena) -> Finding:
    shown = _shown(arena.figure_3("items"), "scroll")
    return "fails" if shown else "holds", _passing(shown)


@NETHACK.claim(
    "Items: the DQN often zaps wands of lightning, sleep, cancellation and death.",
    reported="These four wands",
    method=f"{_IN_FIGURE_3}: each of the four passes 3% in a bar.",
)
def _four_wands(arena: Arena) -> Finding:
    shown = _shown(arena.figure_3("items"), "wand")
    return "holds" if set(_WANDS) <= set(shown) else "fails", _passing(shown)


@NETHACK.claim(
    "Items: the DQN zaps wands most against the nalfeshnee and the disenchanter.",
    reported="These two monsters",
    method="More of dqn_paper's wins have a zap against each of the two than against any other.",
)
def _wand_targets(arena: Arena) -> Finding:
    named = ("nalfeshnee", "disenchanter")
    others = set(arena.monsters("items", besides=named)) & set(arena.wins("items")["monster"])
    rates = {m: _rate(arena.wins("items", m)["zapped"]) for m in (*named, *sorted(others))}
    verdict = all_of((rates[m] - rates[other]).above(0) for m in named for other in others)
    return verdict, "Highest first: " + _listed(rates, [*_ranked(rates)[:-3:-1], *named])


@NETHACK.claim(
    "Items: the DQN does not use those wands against the lich.",
    reported="Not used",
    method=f"{_IN_FIGURE_3}: none of the four passes 3% in the lich's.",
)
def _no_wands_on_the_lich(arena: Arena) -> Finding:
    shown = [wand for wand in _shown(arena.figure_3("items", "lich"), "wand") if wand in _WANDS]
    return "fails" if shown else "holds", _passing(shown)


@NETHACK.claim(
    "Items: the DQN beats the lich more often than the nalfeshnee or the disenchanter.",
    reported="A higher success rate than either",
    method="dqn_paper's win rate against the lich is above each of the two.",
)
def _lich_is_easier(arena: Arena) -> Finding:
    others = ("nalfeshnee", "disenchanter")
    rates = {m: arena.win_rate("items", monster=m) for m in ("lich", *others)}
    return all_of((rates["lich"] - rates[m]).above(0) for m in others), _listed(rates)


@NETHACK.claim(
    "Items: the DQN hardly uses ranged weapons.",
    reported="Under 3% against every monster",
    method=f"{_IN_FIGURE_3}: neither equipping a launcher nor firing passes 3%.",
)
def _no_ranged_weapons(arena: Arena) -> Finding:
    shown = _shown(arena.figure_3("items"), "launcher", "projectile")
    return "fails" if shown else "holds", _passing(shown)


@NETHACK.claim(
    "Items: more of the DQN's actions are rare ones than with weapons.",
    reported='A larger "other" in Figure 3',
    method=f"{_IN_FIGURE_3}: the monsters' mean share of other is larger in items.",
)
def _larger_other(arena: Arena) -> Finding:
    shares = {}
    for scenario in ("items", "weapons"):
        bars = arena.figure_3(scenario).query("monster != 'all'")
        shares[scenario] = (bars["share"] * bars["is_other"]).groupby(bars["monster"]).sum().mean()
    measured = "; ".join(f"{scenario} {share:.1%}" for scenario, share in shares.items())
    return "holds" if shares["items"] > shares["weapons"] else "fails", measured


@NETHACK.claim(
    "Against a lower range of monsters, the DQN does as well or better.",
    reported="Similar or better, with no figures",
    method="In the scenario weapons_low, dqn_paper beats the baseline, and its win rate is less "
    "than 5 points below the one in weapons.",
)
def _lower_monsters(arena: Arena) -> Finding:
    rates = {scenario: arena.win_rate(scenario) for scenario in ("weapons_low", "weapons")}
    gain = arena.gain("weapons_low")
    verdict = all_of([gain.above(0), (rates["weapons_low"] - rates["weapons"]).above(-0.05)])
    return verdict, f"{_listed(rates)}. Over the baseline in weapons_low: {gain.points()}"


def _beats_baseline(arena: Arena, scenario: str) -> Finding:
    gain = arena.gain(scenario)
    dqn, baseline = arena.win_rate(scenario), arena.win_rate(scenario, "baseline")
    measured = f"{dqn.value:.1%} against {baseline.value:.1%}: {gain.points()}"
    for variant, other in arena.variant_gains(scenario).items():
        measured += f". The variant {variant}: {other.points()}"
    return gain.above(0), measured


def _lasts(fights: pd.DataFrame, reported: int) -> Finding:
    lengths = fights[fights["outcome"].isin(["win", "death"])]["steps"].tolist()
    if not lengths:
        raise NoEvidenceError("No fight ended in a win or a death.")
    mean = Estimate.mean(lengths)
    return mean.between(0.8 * reported, 1.2 * reported), mean.text(".1f", " actions")


def _leads(rates: Mapping[str, Estimate], leader: str) -> Finding:
    rivals = [name for name in _ranked(rates) if name != leader]
    if leader not in rates or not rivals:
        raise NoEvidenceError(f"The wins are too few to set the {leader} beside another weapon.")
    verdict = all_of((rates[leader] - rates[rival]).above(0) for rival in rivals)
    strongest = max(rivals, key=lambda rival: rates[rival].low)
    return verdict, _listed(rates, [leader, strongest])


def _rate(flags: pd.Series) -> Estimate:
    if flags.empty:
        raise NoEvidenceError("dqn_paper won no fight that could be compared.")
    return Estimate.rate(flags.tolist())


def _ranked(estimates: Mapping[str, Estimate]) -> list[str]:
    return sorted(estimates, key=lambda name: (estimates[name].value, name))


def _listed(rates: Mapping[str, Estimate], names: Sequence[str] = ()) -> str:
    return "; ".join(f"{name} {rates[name].percent()}" for name in dict.fromkeys(names or rates))


def _shown(bars: pd.DataFrame, *item_classes: str) -> list[str]:
    shown = bars[bars["item_class"].isin(item_classes) & ~bars["is_other"]]
    return sorted(set(shown["action_name"]))


def _passing(actions: Sequence[str]) -> str:
    return f"Passing 3%: {', '.join(actions) or 'none'}"
