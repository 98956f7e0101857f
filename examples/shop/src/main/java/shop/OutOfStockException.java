package shop;

final class OutOfStockException extends Exception {
    private static final long serialVersionUID = 1L;

    OutOfStockException(String item) {
        super(item + " is out of stock");
    }
}
