"""Live tables: several people in one session, with deadlines. A study and `host` both seat people at these."""
