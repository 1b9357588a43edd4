// Runs Firestone's simulator 1.1.755 for firestone.py, which passes the peer's folder. Each line of
// input is {player, opponent, seconds, battles}, and gets the answer {battles, wins, ties, seconds}.
const { createRequire } = require('module');
const path = require('path');
const readline = require('readline');

const load = createRequire(path.resolve(process.argv[2], 'package.json'));
const dist = '@firestone-hs/simulate-bgs-battle/dist';
const { AllCardsService, GameTag, Race } = load('@firestone-hs/reference-data');
const { simulateBattle } = load(`${dist}/simulate-bgs-battle`);
const { CardsData } = load(`${dist}/cards/cards-data`);

const answer = console.log;
console.log = console.warn = () => {}; // the peer's own remarks must not reach the caller

const TRIBES = [
  Race.BEAST, Race.DEMON, Race.DRAGON, Race.ELEMENTAL, Race.MECH,
  Race.MURLOC, Race.PIRATE, Race.QUILBOAR, Race.UNDEAD, Race.ABERRATION,
];
const BATTLES_A_CALL = 250;
const DEATHS_TO_WAKE = 4;

const database = new AllCardsService();
database.initializeCardsDbFromCards(load('./cards.json'));
const summonPools = new CardsData(database, false);
summonPools.inititialize(TRIBES, []);

// The peer reads a card's numbers from the entity, where a log would have put them.
function withNumbers({ numbers, ...card }) {
  const [first, second] = numbers;
  return {
    ...card,
    scriptDataNum1: first || second || summonPools.defaultScriptDataNum(card.cardId),
    scriptDataNum2: second ?? 0,
    tags: { [GameTag.TRIGGER_VISUAL]: 1 },
  };
}

function minion({ gifts = [], ...card }) {
  const enchantments = gifts.map((cardId) => ({ cardId, originEntityId: card.entityId, timing: 0 }));
  return { ...card, maxAttack: card.attack, maxHealth: card.health, enchantments };
}

function sleeping(deity) {
  return {
    entityId: deity.entityId,
    cardId: 'BG_OldGod',
    scriptDataNum1: DEATHS_TO_WAKE,
    scriptDataNum2: deity.attack,
    scriptDataNum3: deity.health,
    scriptDataNum6: database.getCard(deity.cardId).dbfId,
  };
}

function side({ board, hero, power, hand, trinkets, secrets, deity, counters }) {
  const { numbers, ...card } = power;
  return {
    board: board.map(minion),
    player: {
      cardId: hero.cardId,
      tavernTier: hero.tavernTier,
      entityId: power.entityId + 50,
      hpLeft: 30,
      heroPowers: [{ ...card, used: true, info: numbers[0] ?? 0, info2: 0 }],
      hand: hand.map(minion),
      trinkets: trinkets.map(withNumbers),
      secrets: [...secrets.map(withNumbers), ...(deity ? [sleeping(deity)] : [])],
      globalInfo: { ...counters },
      questEntities: [],
      questRewards: [],
    },
  };
}

// Through its public call, with no replays kept.
function fight(player, opponent) {
  const steps = simulateBattle({
    playerBoard: side(player),
    opponentBoard: side(opponent),
    gameState: { currentTurn: 10, validTribes: TRIBES, anomalies: [] },
    options: {
      numberOfSimulations: BATTLES_A_CALL,
      maxAcceptableDuration: Infinity,
      intermediateResults: Infinity,
      includeOutcomeSamples: false,
      skipInfoLogs: true,
    },
  }, database, summonPools);
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

function measure({ player, opponent, seconds, battles }) {
  const start = process.cpuUsage();
  const result = { battles: 0, wins: 0, ties: 0, seconds: 0 };
  while (result.seconds < seconds || result.battles < battles) {
    const { won, tied, lost } = fight(player, opponent);
    const { user, system } = process.cpuUsage(start);
    result.battles += won + tied + lost;
    result.wins += won;
    result.ties += tied;
    result.seconds = (user + system) / 1e6;
  }
  return result;
}

readline.createInterface({ input: process.stdin }).on('line', (line) => {
  answer(JSON.stringify(measure(JSON.parse(line))));
});
