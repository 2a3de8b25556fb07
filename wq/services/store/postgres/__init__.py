"""The store on PostgreSQL, which several nodes can share. Only `store` and `database` run on the reactor."""
