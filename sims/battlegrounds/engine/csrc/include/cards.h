/* The tables that a patch's declarations compile to, and the minion that they describe.
 *
 * Every header in this folder is also read by cffi, so it holds declarations only: constants are
 * enums, and there are no macros or inline functions. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_TIER = 6,    /* of a tavern; a minion's tier may be higher */
    TRIBE_COUNT = 7, /* the tribes that a lobby is played with, which are the first of enum Tribe */
    ALL_TRIBES = 127,
    MAX_POOL_CARDS = 320,
    MAX_GAINED = 9,
    MAX_COUNTERS = 32,
    MAX_MAGNETIC_CARDS = 3,
    MAX_STAT = 1000000,
    OWN_COUNTER = MAX_COUNTERS, /* in the place of a declared counter's number */
    NO_CARD = 0,
    NO_ORIGIN = 255
};

enum Tribe {
    TRIBE_BEAST = 1,
    TRIBE_DEMON = 2,
    TRIBE_DRAGON = 4,
    TRIBE_ELEMENTAL = 8,
    TRIBE_MECH = 16,
    TRIBE_MURLOC = 32,
    TRIBE_PIRATE = 64,
    TRIBE_QUILBOAR = 128,
    TRIBE_UNDEAD = 256,
    TRIBE_ABERRATION = 512,
    TRIBE_NAGA = 1024
};

enum Keyword {
    KW_TAUNT = 1 << 0,
    KW_DIVINE_SHIELD = 1 << 1,
    KW_POISONOUS = 1 << 2,
    KW_REBORN = 1 << 3,
    KW_WINDFURY = 1 << 4,
    KW_MEGA_WINDFURY = 1 << 5,
    KW_CLEAVE = 1 << 6,
    KW_ATTACKS_WEAKEST = 1 << 7,
    KW_MAGNETIC = 1 << 8,
    KW_GOLDEN = 1 << 9,
    KW_LEGENDARY = 1 << 10,
    KW_BATTLECRY = 1 << 11,
    KW_DEATHRATTLE = 1 << 12,
    KW_FRENZY = 1 << 13,          /* lost once it has triggered */
    KW_FROZEN = 1 << 14,          /* in the tavern */
    KW_DORMANT = 1 << 15,         /* in the tavern, for `level` more turns */
    KW_TICKET = 1 << 16,          /* in the tavern */
    KW_BORROWED_REBORN = 1 << 17, /* its Reborn ends after the next combat */
    KW_POISONED = 1 << 18,        /* dies whatever its health */
    KW_GONE = 1 << 19,            /* has left the board, while effects may still refer to it */
    KW_VENOMOUS = 1 << 20,
    KW_STEALTH = 1 << 21,
    KW_RALLY = 1 << 22,
    KW_DEITY = 1 << 23,
    KW_IMMUNE_ATTACKING = 1 << 24,
    KW_REBORN_WHOLE = 1 << 25, /* is Reborn with its full stats and keywords */
    KW_SUMMONED = 1 << 26,     /* in hand, and already summoned from there in this combat */
    KW_CREATED = 1 << 27,      /* its stats hold what ON_CREATED gives */
    KW_ENTERED = 1 << 28       /* its stats hold what ON_ENTER gives */
};

enum CardType {
    CARD_NONE,
    CARD_MINION,
    CARD_SPELL,
    CARD_SECRET,
    CARD_HERO,
    CARD_POWER,
    CARD_TRINKET,
    CARD_GIFT
};

/* A trigger's bit in a `hooks` mask is 1 << trigger. */
enum Trigger {
    /* Heard by the card itself. ON_USE is a battlecry, a spell cast or a hero power pressed. */
    ON_USE,
    ON_DEATHRATTLE,
    ON_OVERKILL,
    ON_FRENZY,
    ON_DAMAGED,
    ON_SOLD,
    ON_AFTER_ATTACK,
    ON_ATTACK_KILL,
    ON_SURVIVED_ATTACK,
    /* Heard by the whole side. Most are about one friendly minion, the subject. */
    ON_TURN_START,
    ON_TURN_END,
    ON_COMBAT_START,
    ON_SUMMON,
    ON_PLAY,
    ON_BUY,
    ON_SELL,
    ON_ATTACK,
    ON_ATTACKED,
    ON_SHIELD_LOST,
    ON_KILL,
    ON_DEATH,
    ON_AFTER_DEATH,
    /* Standing rules, which are asked and not run. */
    ON_AURA,
    ON_BATTLECRY_TIMES,
    ON_DEATHRATTLE_TIMES,
    ON_SUMMON_TIMES,
    ON_HERO_IMMUNE,
    ON_SELL_PRICE,
    /* For hero powers and ongoing cards. */
    ON_POWER_GAINED,
    ON_REFRESH,
    ON_TAVERN_FILLED,
    ON_OFFER,
    ON_UPGRADE,
    ON_ENEMY_DEATH,
    ON_PLAYER_DEATH,
    ON_FATAL_DAMAGE,
    ON_WAGER_WON,
    /* The rest are heard only in a phased combat. First by the card itself. */
    ON_RALLY,   /* the subject is the defender */
    ON_DIED,    /* as it leaves the board; no deathrattle */
    ON_CREATED, /* a new card takes the bonuses that it has wherever it is */
    ON_ENTER,   /* it takes those that hold on the board; the hero hears this too */
    ON_BUFFED,
    ON_BLOOD_GEM,
    ON_AWAKEN,
    ON_COMBAT_START_IN_HAND,
    /* By the whole side. */
    ON_AVENGE, /* a friend's death, after the deathrattles, by those who saw it */
    ON_AFTER_SUMMON,
    ON_AFTER_FRIEND_ATTACK,
    ON_FRIEND_DAMAGED,
    ON_DAMAGE_DEALT,
    ON_VENOM_LOST,
    ON_REBORN,
    ON_DEATHRATTLE_TRIGGERED,
    ON_SPELL_CAST,
    ON_CARD_GAINED,
    ON_NO_ROOM, /* for a summon */
    /* Standing rules whose values add up. */
    ON_EXTRA_DEATHRATTLES,
    ON_EXTRA_COMBAT_STARTS,
    ON_EXTRA_CASTS,
    ON_SPELL_ATTACK,
    ON_SPELL_HEALTH
};

typedef struct {
    uint8_t ability; /* index into Patch.abilities, where those that can be gained come first */
    uint8_t times;   /* 0 ends the list */
} Gained;

/* A minion anywhere. A spell in hand and an option of a choice use `card` and `level` alone. */
typedef struct {
    int32_t attack, health, max_health; /* as displayed, auras included */
    uint32_t keywords;
    uint64_t hooks;
    int16_t aura_attack, aura_health; /* the part of the stats that auras lend */
    uint32_t kept;                    /* in a battle, a bit for each card that it has set aside */
    uint16_t card;
    uint16_t tribes;
    int16_t counter; /* its card's own count: deaths toward Avenge, uses, or improvements */
    uint8_t side;    /* in a battle, 0 or 1 */
    uint8_t origin;  /* in a battle, its place in the seat's warband, or NO_ORIGIN */
    /* The tier that a spell discovers from, the turns left dormant, a wager's seat, or in a battle
     * the hits that its Divine Shield has taken. */
    uint8_t level;
    uint8_t shield_hits; /* that break its Divine Shield; 0 for the usual one */
    union {
        struct {
            uint8_t copies; /* cards of its own name that it holds out of the pool */
            uint8_t attached[MAX_MAGNETIC_CARDS]; /* likewise for each of Patch.magnetic_cards */
        };
        uint16_t gems[2]; /* a phased combat has no pool: the attack and health from Blood Gems */
    };
    Gained gained[MAX_GAINED];
} Minion;

enum Relation { IS_ANY, IS_OTHER, IS_SELF };
enum Kind { KIND_ANY, KIND_NAMED, KIND_NOT_NAMED, KIND_TRIBELESS };

typedef struct {
    uint32_t having, lacking; /* keywords */
    uint16_t tribes;          /* 0 lets any minion pass */
    uint16_t card;            /* that `kind` is about */
    uint8_t relation;         /* to the minion whose ability this is */
    uint8_t kind;
} Filter;

enum Group {
    GROUP_NONE,
    GROUP_SELF,
    GROUP_SUBJECT,
    GROUP_TARGET,
    GROUP_IT, /* the minion that this ability last made or moved */
    GROUP_FRIENDLY,
    GROUP_ENEMY,
    GROUP_EVERYONE,
    GROUP_TAVERN,
    GROUP_FRIENDLY_OR_TAVERN,
    GROUP_NEIGHBOURS,
    GROUP_SUBJECT_NEIGHBOURS,
    GROUP_FRIENDLY_BUT_TARGET,
    GROUP_LEFT_NEIGHBOUR,
    GROUP_KILLER,
    GROUP_HAND,
    GROUP_FRIENDLY_OR_HAND,
    GROUP_KEPT
};

enum Pick {
    PICK_ALL,
    PICK_RANDOM,
    PICK_LEFTMOST,
    PICK_RIGHTMOST,
    PICK_ENDS,
    PICK_EACH_TRIBE,
    /* These rank the minions, and break ties at random. */
    PICK_MOST_ATTACK,
    PICK_LEAST_ATTACK,
    PICK_MOST_HEALTH,
    PICK_HIGHEST_TIER,
    PICK_UNSHIELDED_FIRST
};

typedef struct {
    Filter filter;
    bool filtered; /* false where the filter lets everything pass */
    uint8_t group, pick, limit;
} Selector;

enum Variable {
    VAR_NONE,
    VAR_COUNTER, /* an int16_t field of Seat */
    VAR_COUNT,
    VAR_TRIBE_COUNT,
    VAR_TRIBES,
    VAR_ATTACK,
    VAR_HEALTH,
    VAR_TIER,
    VAR_LEVEL,
    VAR_EXCESS,
    VAR_TURN,
    VAR_IN_COMBAT,
    VAR_DAMAGE_TAKEN,
    VAR_ENEMY_DEATHS,
    VAR_PAIRS,
    VAR_MAX_HEALTH,
    VAR_HALF_ATTACK,
    VAR_GEM_ATTACK,
    VAR_GEM_HEALTH,
    VAR_DECLARED, /* one of the counters that the patch declares */
    VAR_OWN,      /* the card's own counter */
    VAR_RULE,     /* the value of a standing rule */
    VAR_TRINKETS  /* how many copies of one trinket the player has */
};

/* base + factor * variable */
typedef struct {
    int16_t base, factor;
    uint16_t counter; /* a byte offset into Seat, a declared counter's number, or a trigger */
    uint8_t variable;
    Selector of;
} Amount;

enum Comparison { CMP_ALWAYS, CMP_AT_LEAST, CMP_BELOW, CMP_EQUAL, CMP_MULTIPLE, CMP_OVERLAPS };

enum Source {
    FROM_NOWHERE,
    FROM_CARD,          /* the one candidate */
    FROM_LIST,          /* any candidate that this lobby allows, all equally likely */
    FROM_POOL,          /* a candidate, as likely as it has copies left */
    FROM_PLAIN_COPY,    /* of the minion `of`, as printed */
    FROM_EXACT_COPY,    /* of the minion `of`, with its enchantments */
    FROM_REVIVAL,       /* of the minion `of`, as printed, golden if it was, with 1 health */
    FROM_LAST_OPPONENT, /* a plain copy from that warband */
    FROM_DEAD_PLAYER,   /* an exact copy from that warband */
    FROM_FALLEN,        /* the friendly minions that died this combat, in order */
    FROM_PAIR,          /* the third copy of a minion held twice */
    FROM_HAND,          /* an exact copy of the card `of`, which is then KW_SUMMONED */
    FROM_FALLEN_WHOLE,  /* as FROM_FALLEN, with the most stats that they had */
    FROM_WARBAND,       /* a plain copy of a minion that began this combat */
    FROM_COMMON_TRIBE,  /* as FROM_LIST, of the tribe that most friendly minions have */
    FROM_DEITY
};

/* Where a new card comes from. */
typedef struct {
    uint8_t source;
    bool golden;
    bool tiered; /* only candidates from `lowest` to `highest` tier */
    bool sized;  /* has `attack` and `health` in the place of its own */
    uint16_t first_candidate, candidate_count;
    Amount lowest, highest;
    Amount attack, health;
    Selector of; /* the minion to copy, the one whose name is left out, or which of the fallen */
} Draw;

enum Op {
    /* These govern the `length` effects that follow. */
    OP_REPEAT,
    OP_IF,
    OP_ONE_OF,
    /* These act on the board, in either phase. */
    OP_BUFF,
    OP_RAISE_STATS,
    OP_DAMAGE,
    OP_SUMMON,
    OP_ATTACK,
    OP_TRIGGER_DEATHRATTLE,
    OP_COPY_DEATHRATTLES,
    OP_GRANT,
    OP_EXPIRE,
    OP_VALUE,
    /* These change the seat, so an imagined battle skips them. */
    OP_ADD,
    OP_SET,
    OP_GAIN_GOLD,
    OP_PICK_TRIBE,
    OP_DAMAGE_HERO,
    OP_GET,
    OP_GIVE_OTHERS,
    OP_OFFER,
    OP_DISCOVER,
    OP_WAGER,
    OP_INSTALL,
    OP_REFRESH,
    OP_BUFF_OFFERS,
    OP_TRANSFORM,
    OP_GILD,
    OP_REMOVE,
    OP_TAKE,
    OP_SWAP,
    OP_IMPRISON,
    /* These are for a phased combat, where what they do to the seat ends with the battle. */
    OP_FOR_EACH,   /* governs the effects that follow, with each minion as the target */
    OP_WHEN_SPACE, /* puts off the effects that follow until the board has room */
    OP_COUNT,
    OP_RESET,
    OP_BLOOD_GEMS,
    OP_CAST,
    OP_STRIP,
    OP_SET_STATS,
    OP_SPLIT_STATS,
    OP_DESTROY,
    OP_KEEP,
    OP_FORGET,
    OP_AWAKEN,
    OP_YIELD
};

typedef struct {
    uint8_t op;
    uint8_t length;
    uint8_t comparison;
    bool permanent;       /* OP_BUFF: outlasts the combat */
    bool attacks_at_once; /* OP_SUMMON */
    /* A counter's offset or number, an ability to grant, a tribe's number, a count of gems, or for
     * OP_SUMMON whether its attack is aimed at the subject. */
    uint16_t index;
    uint32_t keywords;
    Selector who;
    Amount a, b;
    Draw draw;
} Effect;

typedef struct {
    uint8_t trigger;
    uint8_t effect_count;
    uint16_t first_effect;
    Filter subject;
} Ability;

/* A card's plain or golden side. */
typedef struct {
    Minion printed;
    uint64_t hooks;
    uint16_t first_ability, ability_count;
} Form;

typedef struct {
    Form forms[2];         /* plain, golden */
    uint8_t type;          /* enum CardType */
    uint8_t tier;          /* of a minion */
    uint8_t cost;          /* of a spell or a power */
    uint16_t lobby_tribes; /* in a lobby only if one of these is; 0 for always */
    uint16_t power;        /* of a hero */
    int16_t health;        /* of a hero */
    Selector target;       /* what its player chooses from; GROUP_NONE for no choice */
    uint16_t lent_tribes;  /* of a trinket, to the minions that pass the filter of `target` */
    uint8_t timing;        /* of a power: at the Start of Combat, the lower one acts first */
    uint16_t first_condition, condition_count; /* OP_IFs that must hold to press a power */
} Card;

typedef struct {
    const Card *cards;
    const Ability *abilities;
    const Effect *effects;
    const uint16_t *candidates;
    uint16_t card_count;
    uint16_t tier_start[MAX_TIER + 2]; /* the pool's tier t is cards tier_start[t] up to [t + 1] */
    uint16_t first_hero, hero_count;
    uint16_t triple_reward;
    uint16_t tribes; /* all that the patch has */
    /* Whether combat runs in Season 14's phases, with a scratch seat, or as it did in 2021. */
    bool phased_combat;
    uint8_t deathrattle_counter; /* the declared counter of deathrattles triggered */
    uint16_t magnetic_cards[MAX_MAGNETIC_CARDS];
    /* By tier, from index 1. `upgrade_cost` is the cost of leaving that tier. */
    uint8_t pool_copies[MAX_TIER + 1], tavern_size[MAX_TIER + 1], upgrade_cost[MAX_TIER + 1];
    uint8_t tribes_in_lobby, starting_health, first_gold, max_gold;
    uint8_t minion_cost, refresh_cost, sell_price;
} Patch;
