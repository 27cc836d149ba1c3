"""Settings, addresses, the command line, and the small apps that the others build on."""
