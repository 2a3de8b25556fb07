"""Durable data. `interface.Store` is the contract and `json_store.JsonStore` keeps it in files."""
