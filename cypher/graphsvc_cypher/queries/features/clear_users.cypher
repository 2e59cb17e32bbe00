MATCH (u:User) WHERE u.id IN $ids
REMOVE u.textFeatures, u.lexiconFeatures, u.terms, u.termWeights
