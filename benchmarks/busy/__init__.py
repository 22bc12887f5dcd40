"""One server under strain, on the large account: many open connections, and slow reads beside sends."""
