"""What the pages ask for. The rules are in the requests and the services."""
