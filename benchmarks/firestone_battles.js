// Times Firestone's simulator 1.1.58 for firestone.py, which passes the peer's folder.
// Each line of input is {player, opponent, seconds}, and gets the answer {battles, wins, ties, seconds}.
const { createRequire } = require('module');
const path = require('path');
const readline = require('readline');

const load = createRequire(path.resolve(process.argv[2], 'package.json'));
const dist = '@firestone-hs/simulate-bgs-battle/dist';
const { Simulator } = load(`${dist}/simulation/simulator`);
const { removeGlobalModifiers } = load(`${dist}/simulation/global-modifiers`);
const { CardsData } = load(`${dist}/cards/cards-data`);
const { addImpliedMechanics } = load(`${dist}/utils`);

// The peer at its fastest: cards are found by key, and nothing records a replay.
const definitions = load('./cards.json');
const index = new Map(definitions.map((card) => [card.id, card]));
const database = { getCard: (id) => index.get(id), getCards: () => definitions };
const summonPools = new CardsData(database, true);
const { Spectator } = load(`${dist}/simulation/spectator/spectator`);
const blind = {};
for (const method of Object.getOwnPropertyNames(Spectator.prototype)) {
  if (method.startsWith('register')) blind[method] = () => {};
}

function cpuSeconds() {
  const usage = process.cpuUsage();
  return (usage.user + usage.system) / 1e6;
}

// The database's own string for the id compares by identity, and a spread gives a fast object.
function prepared({ friendly, ...minion }) {
  return { ...addImpliedMechanics({ ...minion, cardId: index.get(minion.cardId).id }), friendly };
}

function fresh(minions) {
  return minions.map((minion) => ({ ...minion, enchantments: [] }));
}

function measure({ player, opponent, seconds }) {
  const [first, second] = [player, opponent].map((side) => side.board.map(prepared));
  removeGlobalModifiers(first, second, database);
  const result = { battles: 0, wins: 0, ties: 0, seconds: 0 };
  for (const start = cpuSeconds(); result.seconds < seconds; result.seconds = cpuSeconds() - start) {
    for (let left = 100; left > 0; left--, result.battles++) {
      const simulator = new Simulator(database, summonPools);
      const end = simulator.simulateSingleBattle(
        fresh(first), player.hero, fresh(second), opponent.hero, blind,
      );
      if (end.result === 'won') result.wins++;
      if (end.result === 'tied') result.ties++;
    }
  }
  return result;
}

readline.createInterface({ input: process.stdin }).on('line', (line) => {
  console.log(JSON.stringify(measure(JSON.parse(line))));
});
