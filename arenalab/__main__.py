"""`python -m arenalab`."""

from arenalab._commands.main import main

raise SystemExit(main())
