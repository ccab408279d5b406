import java.math.BigDecimal;
import java.time.LocalDate;

public class BillAdapter extends BillStubs {
    private Given given;

    public void run(Given given) {
        this.given = given;
    }

    public BigDecimal fee() {
        BigDecimal sum = given.number("sum");
        return sum.compareTo(BigDecimal.TEN) > 0 ? sum.add(sum) : BigDecimal.ZERO;
    }

    public LocalDate due() {
        return given.date("on");
    }
}
