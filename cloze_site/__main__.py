from cloze_site.cli import main

raise SystemExit(main())
