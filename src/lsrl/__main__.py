from lsrl.cli.main import main

raise SystemExit(main())
