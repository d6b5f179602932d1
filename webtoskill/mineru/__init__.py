"""MinerU, the hosted service that `extract` falls back on for guarded pages and for documents."""
