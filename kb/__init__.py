"""The knowledge base: schema, transactions, views and queries."""
