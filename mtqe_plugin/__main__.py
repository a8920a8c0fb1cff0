"""`python -m mtqe_plugin` is the `mtqe` command."""

from mtqe_plugin.cli.main import main

raise SystemExit(main())
