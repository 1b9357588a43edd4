"""Where a log keeps the counters that last the game, by their names in a fight."""

# Tags of the player. The library has no name for most of them.
PLAYER_TAGS = {
    "blood_gem_attack": 1844,
    "blood_gem_health": 2827,
    "tavern_spell_attack": 3989,
    "tavern_spell_health": 3990,
    "tavern_spells_cast": 3088,
    "deathrattles_triggered": 4639,
    "lobster_improvements": 4803,
}

# The enchantment of the player that carries those tags over to Bob when he plays an opponent.
CARRIER = "Bacon_TagTransferPlayerE"

# Enchantments of the player, with the counters in their first and second number.
ENCHANTMENTS = {
    "BG25_008pe": ("eternal_knights_dead",),
    "BG25_011pe": ("undead_attack",),
    "BG26_159pe": ("blood_gem_attack", "blood_gem_health"),
    "BG31_808pe": ("beetle_attack", "beetle_health"),
}

READ = frozenset(PLAYER_TAGS).union(*ENCHANTMENTS.values())
