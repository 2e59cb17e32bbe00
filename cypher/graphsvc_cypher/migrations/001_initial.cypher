// Every statement must be safe to repeat: two processes may migrate at once, and one may be killed midway.
CREATE CONSTRAINT meta_id IF NOT EXISTS FOR (n:Meta) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT user_id IF NOT EXISTS FOR (n:User) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT brand_id IF NOT EXISTS FOR (n:Brand) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT post_id IF NOT EXISTS FOR (n:Post) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT topic_id IF NOT EXISTS FOR (n:Topic) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT erased_hash IF NOT EXISTS FOR (n:Erased) REQUIRE n.hash IS UNIQUE;
CREATE INDEX brand_post_revision IF NOT EXISTS FOR (n:BrandPost) ON (n.revision);
MERGE (m:Meta {id: 'graph'}) ON CREATE SET m.catalogue = 0;
