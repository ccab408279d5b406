<?xml version="1.0" encoding="UTF-8"?>
<casemill version="1">
 <model name="browsers" kind="parameters" language="pict">
  <comment># Where must the checkout page work?</comment>
  <line/>
  <parameter>OS:       Windows, macOS, Linux, Android, iOS</parameter>
  <parameter>Browser:  Chrome, Firefox, Safari, Edge</parameter>
  <parameter>Screen:   phone, tablet, desktop</parameter>
  <parameter>Language: English, German, Japanese</parameter>
  <parameter>Payment:  card, invoice, wallet</parameter>
  <line/>
  <constraint>IF [Browser] = &quot;Safari&quot; THEN [OS] IN {&quot;macOS&quot;, &quot;iOS&quot;};</constraint>
  <constraint>IF [OS] IN {&quot;Android&quot;, &quot;iOS&quot;} THEN [Screen] &lt;&gt; &quot;desktop&quot; ELSE [Screen] = &quot;desktop&quot;;</constraint>
 </model>
 <suite strategy="tway">
  <columns>
   <column name="OS"/>
   <column name="Browser"/>
   <column name="Screen"/>
   <column name="Language"/>
   <column name="Payment"/>
  </columns>
  <test id="1">
   <value column="OS">Windows</value>
   <value column="Browser">Chrome</value>
   <value column="Screen">desktop</value>
   <value column="Language">English</value>
   <value column="Payment">card</value>
  </test>
  <test id="2">
   <value column="OS">macOS</value>
   <value column="Browser">Safari</value>
   <value column="Screen">desktop</value>
   <value column="Language">Japanese</value>
   <value column="Payment">invoice</value>
  </test>
  <test id="3">
   <value column="OS">iOS</value>
   <value column="Browser">Safari</value>
   <value column="Screen">phone</value>
   <value column="Language">English</value>
   <value column="Payment">wallet</value>
  </test>
  <test id="4">
   <value column="OS">Android</value>
   <value column="Browser">Edge</value>
   <value column="Screen">phone</value>
   <value column="Language">German</value>
   <value column="Payment">invoice</value>
  </test>
  <test id="5">
   <value column="OS">iOS</value>
   <value column="Browser">Chrome</value>
   <value column="Screen">tablet</value>
   <value column="Language">Japanese</value>
   <value column="Payment">wallet</value>
  </test>
  <test id="6">
   <value column="OS">Android</value>
   <value column="Browser">Firefox</value>
   <value column="Screen">tablet</value>
   <value column="Language">English</value>
   <value column="Payment">card</value>
  </test>
  <test id="7">
   <value column="OS">Linux</value>
   <value column="Browser">Edge</value>
   <value column="Screen">desktop</value>
   <value column="Language">Japanese</value>
   <value column="Payment">card</value>
  </test>
  <test id="8">
   <value column="OS">Windows</value>
   <value column="Browser">Firefox</value>
   <value column="Screen">desktop</value>
   <value column="Language">German</value>
   <value column="Payment">invoice</value>
  </test>
  <test id="9">
   <value column="OS">iOS</value>
   <value column="Browser">Safari</value>
   <value column="Screen">tablet</value>
   <value column="Language">German</value>
   <value column="Payment">card</value>
  </test>
  <test id="10">
   <value column="OS">macOS</value>
   <value column="Browser">Chrome</value>
   <value column="Screen">desktop</value>
   <value column="Language">German</value>
   <value column="Payment">wallet</value>
  </test>
  <test id="11">
   <value column="OS">Android</value>
   <value column="Browser">Chrome</value>
   <value column="Screen">phone</value>
   <value column="Language">Japanese</value>
   <value column="Payment">wallet</value>
  </test>
  <test id="12">
   <value column="OS">Windows</value>
   <value column="Browser">Edge</value>
   <value column="Screen">desktop</value>
   <value column="Language">Japanese</value>
   <value column="Payment">wallet</value>
  </test>
  <test id="13">
   <value column="OS">macOS</value>
   <value column="Browser">Edge</value>
   <value column="Screen">desktop</value>
   <value column="Language">English</value>
   <value column="Payment">invoice</value>
  </test>
  <test id="14">
   <value column="OS">Linux</value>
   <value column="Browser">Firefox</value>
   <value column="Screen">desktop</value>
   <value column="Language">English</value>
   <value column="Payment">wallet</value>
  </test>
  <test id="15">
   <value column="OS">Linux</value>
   <value column="Browser">Chrome</value>
   <value column="Screen">desktop</value>
   <value column="Language">German</value>
   <value column="Payment">invoice</value>
  </test>
  <test id="16">
   <value column="OS">iOS</value>
   <value column="Browser">Edge</value>
   <value column="Screen">tablet</value>
   <value column="Language">Japanese</value>
   <value column="Payment">invoice</value>
  </test>
  <test id="17">
   <value column="OS">macOS</value>
   <value column="Browser">Firefox</value>
   <value column="Screen">desktop</value>
   <value column="Language">Japanese</value>
   <value column="Payment">card</value>
  </test>
  <test id="18">
   <value column="OS">iOS</value>
   <value column="Browser">Firefox</value>
   <value column="Screen">phone</value>
   <value column="Language">English</value>
   <value column="Payment">card</value>
  </test>
 </suite>
 <style xmlns="http://www.w3.org/1999/xhtml">casemill{display:block;font:15px/1.5 system-ui,sans-serif;margin:2rem;color:#1c2430;background:#fff}
model{display:block;font-family:ui-monospace,monospace;margin-bottom:2rem}
model&gt;*{display:block;white-space:pre-wrap;min-height:1.5em;padding-left:.8rem;border-left:3px solid #d9dee6}
model::before,suite::before{font:600 1.3rem/2.2 system-ui,sans-serif;white-space:nowrap}
model::before{content:attr(name)}
suite::before{content:'Tests by ' attr(strategy);display:table-caption}
comment{color:#5b6675}cause,input,parameter,variable{border-color:#0072b2}
effect,node{border-color:#009e73}relation,transition,group{border-color:#e69f00}
constraint{border-color:#d55e00}handTest{border-color:#cc79a7}
suite{display:table;border-collapse:collapse}columns,test{display:table-row}
column,value,steps,columns::before,test::before{display:table-cell;padding:.3rem .7rem;border-bottom:1px solid #d9dee6;white-space:pre-wrap}
columns{font-weight:600}columns::before{content:'id'}column::before{content:attr(name);display:block}
column{white-space:normal}column&gt;description{display:block;font-weight:400;font-size:.85em;color:#5b6675}
test::before{content:attr(id) ' ' attr(name);color:#5b6675}
[expected]{background:#f3f6fa}[any]{color:#8a94a2}[negative]{color:#b3261e}
step{display:block}steps{white-space:normal}
step::before{content:attr(from) ' \2192  ' attr(to) ': ' attr(action)}
step[output]::after{content:' / ' attr(output)}
</style>
</casemill>
