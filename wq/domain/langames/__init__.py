"""LANGAMES: tables of up to ten players, between whom moves are relayed unread."""
