/* What the records of both engines have in common. sims/nethack/wire.py parses this file. */

#ifndef HOST_REQUESTS_H
#define HOST_REQUESTS_H

#include <stdint.h>

enum request { BOOT, START, ACT, REPLAY, RENDER };

enum status { RUNNING, WON, SLAIN, FLED, FAILED };

#endif
