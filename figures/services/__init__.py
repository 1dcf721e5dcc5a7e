"""Every rule about tables and figures. Pages, the admin and the API all call these."""
