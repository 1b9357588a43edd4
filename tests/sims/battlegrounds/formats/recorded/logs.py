"""Made-up games, written out as the client and as HSReplay would write them."""

from contextlib import contextmanager
from itertools import count

from hearthstone.enums import BlockType, CardType, GameTag, Step, Zone

from arenalab.sims.battlegrounds.formats.recorded.files import read_games

NAME, RIVAL, ACCOUNT = "Secret Name#4321", "Hidden Rival", "987654321"
GAME, HUMAN, BOB = 1, 2, 3
SEAT, BOBS_SEAT = 4, 12

ALLEYCAT, TABBYCAT, WHELP = ("CFM_315", 1, 1), ("CFM_315t", 1, 1), ("BGS_019", 1, 2)
LIEUTENANT = ("BGS_039", 2, 3, {"TAUNT": 1})
TAVERN = (ALLEYCAT, WHELP, LIEUTENANT)

TYPED = """\
game,turn,tier,tavern,refresh 1,board,opponent_tier,opponent_board,result,damage
Secret Name,1,1,Alleycat; Micro Machine; Red Whelp,,Micro Machine,1,Wrath Weaver,tie,0
Secret Name,2,2,Scallywag; Alleycat; Sellemental,,Micro Machine 2/2,1,Red Whelp; Alleycat,loss,2
Secret Name,3,2,Spawn of N'Zoth; Alleycat; Kaboom Bot; Imprisoner,Alleycat; Mecharoo; Rat Pack; \
Scallywag,Spawn of N'Zoth; golden Micro Machine 3/4 taunt,2,Harvest Golem,win,4
"""


class Log:
    """`lobby` picks the heroes, and so tells one game from another."""

    def __init__(self, lobby=0, power="TB_BaconShop_HP_036", battlegrounds=True, build=79904):
        self.build = build
        self._ids, self._entities, self._shown = count(10), {}, []
        self._header = {
            GAME: {"ENTITY_ID": GAME},
            HUMAN: {"CONTROLLER": SEAT, "PLAYER_ID": SEAT, "HERO_ENTITY": 10},
            BOB: {"CONTROLLER": BOBS_SEAT, "HERO_ENTITY": 11, "BACON_DUMMY_PLAYER": battlegrounds},
        }
        self._events = [("game", {number: dict(tags) for number, tags in self._header.items()})]
        self.hero = self.create("TB_BaconShop_HERO_37", CardType.HERO, SEAT, HEALTH=40)
        self._bob = self.create("TB_BaconShopBob", CardType.HERO, BOBS_SEAT)
        self.power = self.create(power, CardType.HERO_POWER, SEAT, COST=2)
        self._button = self.create("TB_BaconShop_8p_Reroll_Button", 12, SEAT, COST=1)
        self._upgrade = self.create("TB_BaconShopTechUp02_Button", 12, SEAT, COST=5)
        ranked = {"PLAYER_ID": 1, "PLAYER_LEADERBOARD_PLACE": 2, "ZONE": Zone.SETASIDE}
        self.create(f"TB_BaconShop_HERO_{lobby}", CardType.HERO, BOBS_SEAT, **ranked)

    def create(self, card_id, kind, seat, **tags):
        number, tags = next(self._ids), {"CARDTYPE": kind, "CONTROLLER": seat, "ZONE": 1} | tags
        self._entities[number] = (card_id, tags)
        self._events.append(("card", number, card_id, dict(tags)))
        return number

    def set(self, number, **tags):
        (self._header[number] if number in self._header else self._entities[number][1]).update(tags)
        self._events += [("tag", number, tag, value) for tag, value in tags.items()]

    @contextmanager
    def block(self, kind, number, target=0):
        self._events.append(("open", kind, number, target))
        self.set(HUMAN, NUM_TURNS_LEFT=1)
        yield
        self._events.append(("close",))

    def show(self, seat, cards):
        """The minions take the place of those that the seat had."""
        for number in [n for n in self._shown if self._entities[n][1]["CONTROLLER"] == seat]:
            self._shown.remove(number)
            self.set(number, ZONE=Zone.REMOVEDFROMGAME)
        made = []
        for place, (card_id, attack, health, *more) in reversed(list(enumerate(cards, 1))):
            stats = {"ATK": attack, "HEALTH": health, "ZONE_POSITION": place}
            made.insert(0, self.create(card_id, CardType.MINION, seat, **stats, **dict(*more)))
        self._shown += made
        return made

    def recruit(self, turn, tavern=TAVERN, refreshes=(), board=(ALLEYCAT, TABBYCAT)):
        self.set(GAME, TURN=2 * turn - 1, STEP=Step.MAIN_READY)
        self.set(HUMAN, RESOURCES=turn + 2, NUM_OPTIONS_PLAYED_THIS_TURN=0)
        self.set(self._upgrade, COST=max(0, 6 - turn))
        self.offers = self.show(BOBS_SEAT, tavern)
        self.set(GAME, STEP=Step.MAIN_ACTION)
        for offers in refreshes:
            with self.block(BlockType.PLAY, self._button):
                self.show(BOBS_SEAT, offers)
        self.board = self.show(SEAT, board)
        self.set(HUMAN, NUM_OPTIONS_PLAYED_THIS_TURN=1)
        return self

    def buy_and_play(self, offer, place=1):
        minion = self.offers[offer]
        with self.block(
            BlockType.PLAY, self.create("TB_BaconShop_DragBuy", 22, SEAT, COST=3), minion
        ):
            self.set(HUMAN, RESOURCES_USED=3)
            self.set(minion, CONTROLLER=SEAT, ZONE=Zone.HAND, ZONE_POSITION=1)
        with self.block(BlockType.PLAY, minion):
            self.set(minion, ZONE_POSITION=0, ZONE=Zone.PLAY)
            self.set(minion, ZONE_POSITION=place)
        return self

    def end_turn(self):
        self.set(GAME, STEP=Step.MAIN_END)
        self.set(HUMAN, RESOURCES_USED=0)
        return self

    def meet(self, board=(WHELP,), power="TB_BaconShop_HP_049"):
        self.set(GAME, TURN=self._header[GAME]["TURN"] + 1, BOARD_VISUAL_STATE=2)
        self.enemies = self.show(BOBS_SEAT, board)
        self._rival = self.create("TB_BaconShop_HERO_25", 3, BOBS_SEAT, PLAYER_TECH_LEVEL=2)
        self.enemy_power = self.create(power, CardType.HERO_POWER, BOBS_SEAT)
        self.set(BOB, HERO_ENTITY=self._rival)
        return self

    def begin(self):
        self.set(GAME, STEP=Step.MAIN_READY)
        return self

    def end(self, damage=2):
        if damage:
            winner = self.hero if damage > 0 else self._rival
            self.set(winner, ATK=abs(damage))
            with self.block(BlockType.ATTACK, winner):
                pass
        self.set(GAME, BOARD_VISUAL_STATE=1)
        self.set(BOB, HERO_ENTITY=self._bob)
        self.set(self.enemy_power, ZONE=Zone.REMOVEDFROMGAME)
        return self

    def play(self, *turns, damage=2):
        for turn in turns:
            self.recruit(turn).meet().begin().end(damage)
        return self

    def reconnect(self, *, forget=False):
        self._events = [] if forget else self._events
        self._events.append(("game", {number: dict(tags) for number, tags in self._header.items()}))
        self._events += [("card", n, card, dict(t)) for n, (card, t) in self._entities.items()]
        return self

    def power_log(self):
        lines = []
        for event in self._events:
            match event:
                case "game", header:
                    lines += ["CREATE_GAME", f"GameEntity EntityID={GAME}", *_lines(header[GAME])]
                    for number, seat, account in ((HUMAN, SEAT, ACCOUNT), (BOB, BOBS_SEAT, 0)):
                        ids = f"PlayerID={seat} GameAccountId=[hi={account} lo={account}]"
                        lines += [f"Player EntityID={number} {ids}", *_lines(header[number])]
                    lines += [f"@BuildNumber={self.build}", "@GameType=GT_BATTLEGROUNDS"]
                    lines += [f"@PlayerID={SEAT}, PlayerName={NAME}"]
                    lines += [f"@PlayerID={BOBS_SEAT}, PlayerName=The Innkeeper"]
                case "card", number, card_id, tags:
                    lines += [f"FULL_ENTITY - Creating ID={number} CardID={card_id}", *_lines(tags)]
                case "tag", number, tag, value:
                    who = {GAME: "GameEntity", HUMAN: NAME, BOB: RIVAL}.get(number, number)
                    lines.append(f"TAG_CHANGE Entity={who} tag={tag} value={int(value)} ")
                case "open", kind, number, target:
                    rest = f"EffectCardId= EffectIndex=0 Target={target} SubOption=-1"
                    lines.append(f"BLOCK_START BlockType={kind.name} Entity={number} {rest}")
                case _:
                    lines.append("BLOCK_END")
        return "".join(
            f"D 10:00:00.0000000 GameState.DebugPrint{'Game' if line[0] == '@' else 'Power'}() - "
            f"{line.lstrip('@')}\n"
            for line in lines
        )

    def xml(self):
        parts = []
        for event in self._events:
            match event:
                case "game", header:
                    parts.append(f'<GameEntity id="{GAME}">{_tags(header[GAME])}</GameEntity>')
                    for number, seat, name in ((HUMAN, SEAT, NAME), (BOB, BOBS_SEAT, RIVAL)):
                        ids = f'id="{number}" playerID="{seat}" accountLo="{ACCOUNT}"'
                        parts.append(
                            f'<Player {ids} name="{name}">{_tags(header[number])}</Player>'
                        )
                case "card", number, card_id, tags:
                    ids = f'id="{number}" cardID="{card_id}"'
                    parts.append(f"<FullEntity {ids}>{_tags(tags)}</FullEntity>")
                case "tag", number, tag, value:
                    change = f'tag="{GameTag[tag]:d}" value="{value:d}"'
                    parts.append(f'<TagChange entity="{number}" {change}/>')
                case "open", kind, number, target:
                    parts.append(f'<Block entity="{number}" type="{kind:d}" target="{target}">')
                case _:
                    parts.append("</Block>")
        return "\n".join(
            [
                "<?xml version='1.0' encoding='utf-8'?>",
                f'<HSReplay version="1.7" build="{self.build}">',
                '<Game ts="2021-04-20T10:00:00+02:00">',
                *parts,
                "</Game></HSReplay>\n",
            ]
        )


def _lines(tags):
    return [f"    tag={tag} value={int(value)}" for tag, value in tags.items()]


def _tags(tags):
    return "".join(
        f'<Tag tag="{GameTag[tag]:d}" value="{value:d}"/>' for tag, value in tags.items()
    )


def read(folder, content, name="game"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_games(path)


def only_game(folder, content):
    (game,) = read(folder, content).games
    return game
