MATCH ()-[about:ABOUT]->() WHERE about.version <> $version
CALL (about) { DELETE about } IN TRANSACTIONS OF 20000 ROWS
