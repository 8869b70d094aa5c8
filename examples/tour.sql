-- Both table formats in one script. The tables are made in ./spark-warehouse.
CREATE OR REPLACE TABLE products (id INT, name STRING) USING delta;
INSERT INTO products VALUES (1, 'kettle'), (2, 'lamp'), (3, 'stool');
UPDATE products SET name = 'desk lamp' WHERE id = 2;

DROP TABLE IF EXISTS prices;
CREATE TABLE prices (id INT, price DECIMAL(8, 2), ts BIGINT) USING hudi
TBLPROPERTIES (primaryKey = 'id', preCombineField = 'ts');
INSERT INTO prices VALUES (1, 24.00, 100), (2, 39.50, 100);
-- An upsert: the row with the highest ts wins, so the lamp's late price is dropped.
INSERT INTO prices VALUES (1, 19.99, 200), (2, 45.00, 50);

SELECT name, price FROM products LEFT JOIN prices USING (id) ORDER BY id;
