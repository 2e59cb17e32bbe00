// The first counts come from the store's own statistics; the last scans the users.
CALL () { MATCH (n:User) RETURN count(n) AS users }
CALL () { MATCH (n:Brand) RETURN count(n) AS brands }
CALL () { MATCH (n:Post) RETURN count(n) AS posts }
CALL () { MATCH (n:Topic) RETURN count(n) AS topics }
CALL () { MATCH (n:Cluster) RETURN count(n) AS clusters }
CALL () { MATCH ()-[r:LIKED]->() RETURN count(r) AS likes }
CALL () { MATCH ()-[r:AUTHORED]->() RETURN count(r) AS authored_posts }
CALL () {
  MATCH (p:BrandPost)
  RETURN count(p) AS candidates, count(CASE WHEN p.text <> '' THEN 1 END) AS candidates_with_text,
    count(coalesce(p.image, p.imageVector)) AS candidates_with_image, count(p.createdAt) AS candidates_with_time
}
CALL () {
  MATCH (u:User)
  RETURN count(u.age) AS users_with_age, count(u.gender) AS users_with_gender,
    count(coalesce(u.mbti, u.openness, u.conscientiousness, u.extraversion, u.agreeableness, u.neuroticism))
      AS users_with_traits,
    count(CASE WHEN u.optedOut OR u.ageLow < $minAge THEN 1 END) AS users_not_profiled
}
RETURN *
