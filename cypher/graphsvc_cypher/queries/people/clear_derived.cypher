// Drops all that was derived about these users. Source data stays.
UNWIND $ids AS id
MATCH (u:User {id: id})
REMOVE u.textFeatures, u.lexiconFeatures, u.imageFeatures, u.inferredOpenness, u.inferredConscientiousness,
  u.inferredExtraversion, u.inferredAgreeableness, u.inferredNeuroticism, u.inferredMbti,
  u.inferredConfidence, u.inferredFeatures, u.terms, u.termWeights
WITH u
CALL (u) { MATCH (u)-[similar:SIMILAR_TO]-() DELETE similar }
CALL (u) { MATCH (u)-[mined:INTERESTED_IN {origin: 'mined'}]->() DELETE mined }
