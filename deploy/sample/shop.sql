-- The sample database, and the user that reads its changes. psql runs this once, on an empty volume.
\getenv password SHOP_PASSWORD

CREATE TABLE customers (id serial PRIMARY KEY, name text NOT NULL);
CREATE TABLE orders (
  id serial PRIMARY KEY,
  customer_id integer NOT NULL REFERENCES customers,
  total numeric(10, 2) NOT NULL,
  placed_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO customers (name) VALUES ('Corner bakery'), ('Harbour cafe');
INSERT INTO orders (customer_id, total) VALUES (1, 19.90), (2, 250.00), (1, 7.45);

CREATE ROLE wadi LOGIN REPLICATION PASSWORD :'password';
GRANT SELECT ON ALL TABLES IN SCHEMA public TO wadi;
ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO wadi;
CREATE PUBLICATION wadi FOR ALL TABLES;
