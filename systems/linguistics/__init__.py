"""What resolvers know of English: word lists, the attributes of mentions, and parse trees."""
