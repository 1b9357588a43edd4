"""The record of what is published: small files in `data/`, and `ledger.sqlite` over them."""
