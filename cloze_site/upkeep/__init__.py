"""Looking after the database: upgrades, backups and health checks."""
